// Element-wise layers of well-known networks, at batch size 1. Images are NHWC unless named.
#pragma once

#include <string_view>
#include <vector>

#include "datasets/case.hpp"

namespace ew {

struct Layer {
  std::string_view name;  // NETWORK.LAYER
  Op op;
  InputShapes shapes;
};

// The types in which networks are deployed.
constexpr bool is_network_type(Type type) {
  return is_float(type) || type == Type::qasymm8 || type == Type::qasymm8_signed;
}

inline std::vector<Layer> network_layers() {
  return {
      // The residual add of each stage, for a 224 x 224 image.
      {"resnet50.conv2", Op::add, {Shape{1, 56, 56, 256}, Shape{1, 56, 56, 256}}},
      {"resnet50.conv3", Op::add, {Shape{1, 28, 28, 512}, Shape{1, 28, 28, 512}}},
      {"resnet50.conv4", Op::add, {Shape{1, 14, 14, 1024}, Shape{1, 14, 14, 1024}}},
      {"resnet50.conv5", Op::add, {Shape{1, 7, 7, 2048}, Shape{1, 7, 7, 2048}}},
      // Squeeze-and-excite in MobileNetV3-Large: a gate for each channel.
      {"mobilenetv3.se72", Op::mul, {Shape{1, 28, 28, 72}, Shape{1, 1, 1, 72}}},
      {"mobilenetv3.se672", Op::mul, {Shape{1, 14, 14, 672}, Shape{1, 1, 1, 672}}},
      {"mobilenetv3.se960", Op::mul, {Shape{1, 7, 7, 960}, Shape{1, 1, 1, 960}}},
      {"mobilenetv3.se960_nchw", Op::mul, {Shape{1, 960, 7, 7}, Shape{1, 960, 1, 1}}},
      // BERT-base on 128 tokens.
      {"bert.bias", Op::add, {Shape{1, 128, 768}, Shape{768}}},
      {"bert.ffn_bias", Op::add, {Shape{1, 128, 3072}, Shape{3072}}},
      {"bert.mask", Op::add, {Shape{1, 12, 128, 128}, Shape{1, 1, 1, 128}}},
      // Its layer norm, as a graph without a fused op spells it.
      {"layernorm.centre", Op::sub, {Shape{1, 128, 768}, Shape{1, 128, 1}}},
      {"layernorm.variance", Op::squared_diff, {Shape{1, 128, 768}, Shape{1, 128, 1}}},
      {"layernorm.rsqrt", Op::rsqrt, {Shape{1, 128, 1}}},
      {"layernorm.scale", Op::mul, {Shape{1, 128, 768}, Shape{1, 128, 1}}},
      {"layernorm.gain", Op::mul, {Shape{1, 128, 768}, Shape{768}}},
      // (pixel - mean) / deviation, for each colour.
      {"image.mean", Op::sub, {Shape{1, 224, 224, 3}, Shape{3}}},
      {"image.deviation", Op::div, {Shape{1, 224, 224, 3}, Shape{3}}},
  };
}

}  // namespace ew
