#include "core/buffers.hpp"

#include <gtest/gtest.h>

namespace ew {
namespace {

// Whether a run is allowed on tensors at these byte offsets of one block.
bool allowed(const Operation& operation, int a, int b, int out) {
  alignas(4) static std::array<char, 512> block;
  const Problem problem = resolve(operation).value();
  return BufferRules(problem).refusal({{&block[a], &block[b]}, &block[out]}, problem.all()) ==
         nullptr;
}

const TensorInfo kFour{Type::f32, {4}};
const Operation kAddFour{Op::add, kFour, kFour};

TEST(BufferRules, TheOutputIsAnInputOrClearOfIt) {
  for (int out = 0; out <= 64; out += 4) {
    const bool expected = out <= 16 || out == 32 || out >= 48;
    EXPECT_EQ(allowed(kAddFour, 32, 256, out), expected) << out;
    EXPECT_EQ(allowed(kAddFour, 256, 32, out), expected) << out;
  }
  EXPECT_TRUE(allowed(kAddFour, 0, 0, 0));
  EXPECT_TRUE(allowed(kAddFour, 0, 4, 256));
}

TEST(BufferRules, InPlaceNeedsTheVerySameView) {
  const TensorInfo padded{Type::f32, {2, 2}, {4, 1}};
  EXPECT_TRUE(allowed({Op::neg, padded, {}, {.strides = {4, 1}}}, 0, 0, 0));
  EXPECT_FALSE(allowed({Op::neg, padded}, 0, 0, 0));
  EXPECT_FALSE(allowed({Op::neg, padded, {}, {.strides = {4, 1}}}, 0, 0, 8));
  EXPECT_FALSE(allowed({Op::add, kFour, TensorInfo{Type::f32, {2, 4}}}, 0, 256, 0));
  EXPECT_FALSE(allowed({Op::less, kFour, kFour}, 0, 256, 0));
  EXPECT_TRUE(allowed({Op::less, {Type::s8, {4}}, TensorInfo{Type::s8}}, 0, 256, 0));
}

TEST(BufferRules, PointersAreAlignedToTheirElement) {
  EXPECT_FALSE(allowed(kAddFour, 2, 64, 128));
  EXPECT_FALSE(allowed(kAddFour, 0, 65, 128));
  EXPECT_FALSE(allowed(kAddFour, 0, 64, 131));
  EXPECT_TRUE(allowed({Op::less, kFour, kFour}, 0, 64, 131));
  EXPECT_TRUE(allowed({Op::neg, kFour}, 0, 129, 128));
}

TEST(BufferRules, OnlyAnEmptyOutputNeedsNoMemory) {
  const Operation empty{Op::add, {Type::f32, {0, 1}}, kFour};
  EXPECT_EQ(BufferRules(resolve(empty).value()).refusal({}, {}), nullptr);
  EXPECT_STREQ(BufferRules(resolve(kAddFour).value()).refusal({}, {0, 4}),
               "a tensor's pointer is null");
}

TEST(BufferRules, EveryInputOfThreeIsChecked) {
  const TensorInfo four{Type::f32, {4}, {1}};
  const BufferRules rules(Problem{.inputs = {four, four, four}, .out = four});
  std::array<float, 16> data{};
  EXPECT_EQ(rules.refusal({{&data[0], &data[4], &data[8]}, &data[12]}), nullptr);
  EXPECT_STREQ(rules.refusal({{&data[0], &data[4], &data[9]}, &data[12]}),
               "the output overlaps input c but is not the same view");
  EXPECT_STREQ(rules.refusal({{&data[0], &data[4]}, &data[12]}), "a tensor's pointer is null");
}

TEST(BufferRules, RangesLieWithinTheOutput) {
  std::array<float, 4> data{};
  const BufferRules rules(resolve(kAddFour).value());
  const Buffers buffers{{data.data(), data.data()}, data.data()};
  for (const Range range : {Range{0, 4}, {4, 4}, {1, 2}})
    EXPECT_FALSE(rules.refusal(buffers, range));
  for (const Range range : {Range{-1, 4}, {0, 5}, {3, 2}})
    EXPECT_TRUE(rules.refusal(buffers, range));
}

}  // namespace
}  // namespace ew
