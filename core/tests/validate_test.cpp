#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "core/problem.hpp"
#include "core/shapes.hpp"

namespace ew {
namespace {

Operation add_of(const TensorInfo& a, const TensorInfo& b, const OutputSpec& out = {}) {
  return {Op::add, a, b, out};
}

Operation max_into(Type type, Quantization out) {
  return {Op::max, {type}, TensorInfo{type}, {.quantization = out}};
}

TEST(Validate, RefusesWithAReason) {
  const TensorInfo matrix{Type::f32, {2, 3}};
  const std::vector<std::pair<Operation, std::string>> refusals = {
      {{Op::add, matrix}, "add takes two inputs"},
      {{Op::neg, matrix, matrix}, "neg takes one input"},
      {{Op::neg, {Type::u8}}, "neg is not defined for u8; it takes f32 f16 s8"},
      {{Op::exp, {Type::qsymm16}}, "exp is not defined for qsymm16"},
      {add_of({Type::f32}, {Type::f16}), "f32 with f16"},
      {add_of({Type::s8}, {Type::s8}, {Type::s16}), "into s16"},
      {{Op::div, {Type::u8}, TensorInfo{Type::s16}}, "u8 with s16"},
      {add_of(matrix, {Type::f32, {2}}), "[2,3] and [2] do not broadcast: axis -1"},
      {add_of({Type::f32, {0}}, {Type::f32, {2}}), "do not broadcast"},
      {add_of(matrix, {Type::f32, {-1}}), "input b: shape [-1] has a negative extent"},
      {add_of({Type::f32, Shape(9, 1)}, {}), "input a: rank 9 is over the limit of 8"},
      {add_of({Type::f32, {2, 3}, {1}}, {}), "do not have the rank"},
      {add_of({Type::f32, {2}, {-1}}, {}), "negative"},
      {add_of({Type::f32, {3}, {1LL << 60}}, {}), "2^63 - 1 bytes"},
      {add_of({Type::f32, {1LL << 31, 1}}, {Type::f32, {1LL << 31}}), "output: shape"},
      {add_of(matrix, matrix, {.shape = Shape{6}}), "not the broadcast shape [2,3]"},
      {add_of(matrix, matrix, {.strides = {0, 1}}), "could share memory"},
      {add_of(matrix, matrix, {.strides = {2, 1}}), "could share memory"},
      {max_into(Type::qasymm8, {0, 0}), "output: scale 0"},
      {max_into(Type::qasymm8, {-1, 0}), "scale -1"},
      {max_into(Type::qasymm8, {0x1p-127F, 0}), "normal"},
      {max_into(Type::qasymm8, {INFINITY, 0}), "scale inf"},
      {max_into(Type::qasymm8, {NAN, 0}), "scale nan"},
      {max_into(Type::qasymm8, {1, -1}), "zero point -1"},
      {max_into(Type::qasymm8_signed, {1, 128}), "-128 to 127"},
      {max_into(Type::qsymm16, {1, 1}), "qsymm16 has zero point 0"},
      {{static_cast<Op>(kOps.size())}, "ew::Op"},
      {{Op::neg, {static_cast<Type>(-1)}}, "ew::Type"},
      {{.op = Op::neg, .overflow = static_cast<Overflow>(2)}, "ew::Overflow"},
      {{.op = Op::neg, .rounding = static_cast<Rounding>(3)}, "ew::Rounding"},
  };
  for (const auto& [operation, reason] : refusals) {
    const Status status = validate(operation);
    EXPECT_EQ(status.code(), Code::invalid) << reason;
    EXPECT_NE(status.reason().find(reason), std::string::npos) << status.reason();
    EXPECT_THROW(infer_output(operation).value(), Error);
  }
}

TEST(Validate, AcceptsWhatChangesNothing) {
  EXPECT_TRUE(validate({.op = Op::exp, .overflow = Overflow::saturate}));
  EXPECT_TRUE(validate(max_into(Type::u8, {0, 999})));
  EXPECT_TRUE(validate(add_of({Type::f32, {2, 3}, {0, 0}}, {}, {.strides = {1, 2}})));
  EXPECT_TRUE(validate(add_of({Type::f32, {1, 3}}, {}, {.strides = {0, 1}})));
  EXPECT_TRUE(validate(add_of({Type::f32, {0, 3}}, {}, {.strides = {0, 0}})));
}

TEST(Validate, NoAcceptedOutputHasTwoElementsInOnePlace) {
  int accepted = 0;
  for (std::int64_t code = 0; code < 1000; ++code) {
    const Strides strides = {code / 100, code / 10 % 10, code % 10};
    if (!validate(add_of({Type::f32, {2, 3, 2}}, {}, {.strides = strides}))) continue;
    std::set<std::int64_t> places;
    for (int i = 0; i < 12; ++i) {
      places.insert(i / 6 * strides[0] + i / 2 % 3 * strides[1] + i % 2 * strides[2]);
    }
    EXPECT_EQ(places.size(), 12U) << to_string(strides);
    ++accepted;
  }
  EXPECT_GT(accepted, 50);
}

TEST(InferOutput, Shapes) {
  const std::vector<std::array<Shape, 3>> rows = {{Shape{}, {}, {}},
                                                  {Shape{}, {2}, {2}},
                                                  {Shape{1}, {0}, {0}},
                                                  {Shape{8, 1, 6, 1}, {7, 1, 5}, {8, 7, 6, 5}},
                                                  {Shape(8, 2), {1}, Shape(8, 2)}};
  for (const auto& [a, b, out] : rows) {
    EXPECT_EQ(infer_output(add_of({Type::f32, a}, {Type::f32, b})).value().shape, out);
    EXPECT_EQ(infer_output(add_of({Type::f32, b}, {Type::f32, a})).value().shape, out);
  }
}

TEST(InferOutput, TypesStridesAndQuantization) {
  const TensorInfo codes{Type::qasymm8, {2, 3}, {8, 2}, {0.5, 7}};
  EXPECT_EQ(infer_output(add_of(codes, {Type::qasymm8})).value(),
            (TensorInfo{Type::qasymm8, {2, 3}, {3, 1}, {0.5, 7}}));
  EXPECT_EQ(infer_output({Op::less, codes, codes}).value(), (TensorInfo{Type::u8, {2, 3}, {3, 1}}));
  EXPECT_EQ(infer_output(add_of({Type::u8}, {Type::u8})).value().type, Type::u8);
  EXPECT_EQ(infer_output(add_of({Type::u8}, {Type::s16})).value().type, Type::s16);
  EXPECT_EQ(infer_output(add_of({Type::s16}, {Type::u8})).value().type, Type::s16);
}

}  // namespace
}  // namespace ew
