// These answers were worked out from the steps. The Python tests compare with LiteRT itself.
#include "reference/tflite.hpp"

#include <gtest/gtest.h>

namespace ew::reference {
namespace {

constexpr TfliteRounding kTwice = TfliteRounding::twice, kOnce = TfliteRounding::once;

Result<TfliteKernel> tflite_kernel(Op op, float input_scale, float output_scale,
                                   std::optional<Clamp> clamp = {}) {
  const TensorInfo input{Type::qasymm8_signed, {1}, {}, {input_scale, 0}};
  Operation operation{op, input, input};
  if (!is_comparison(op)) operation.out.quantization = {output_scale, 0};
  operation.clamp = clamp;
  return TfliteKernel::make(resolve(operation).value(), kTwice);
}

TEST(TfliteMultiplier, IsAFractionAndAnExponent) {
  const auto parts = [](double factor) {
    const TfliteMultiplier multiplier = TfliteMultiplier::of(factor);
    return std::pair(multiplier.fraction, multiplier.exponent);
  };
  using Parts = std::pair<std::int64_t, int>;
  EXPECT_EQ(parts(0.375), Parts(3 << 29, -1));
  EXPECT_EQ(parts(1 - 0x1p-40), Parts(1 << 30, 1));
  EXPECT_EQ(parts(0x1p-32), Parts(1 << 30, -31));
  EXPECT_EQ(parts(0x1p-33), Parts(0, 0));
  EXPECT_EQ(parts(0), Parts(0, 0));
}

TEST(TfliteMultiplier, RoundsTwiceOrOnce) {
  const TfliteMultiplier quarter = TfliteMultiplier::of(0.25);
  EXPECT_EQ(quarter.scale(1, kTwice), 1);  // 1/2 goes up to 1, and 1/2 then goes away from zero.
  EXPECT_EQ(quarter.scale(1, kOnce), 0);
  EXPECT_EQ(quarter.scale(-1, kTwice), 0);
  EXPECT_EQ(quarter.scale(-2, kTwice), -1);
  EXPECT_EQ(quarter.scale(-2, kOnce), 0);
  EXPECT_EQ(quarter.scale(2, kOnce), 1);
  for (const TfliteRounding rounding : {kTwice, kOnce}) {
    EXPECT_EQ(TfliteMultiplier::of(2.5).scale(3, rounding), 8);
    EXPECT_EQ(TfliteMultiplier::of(2.5).scale(-3, rounding), -7);
  }
}

TEST(TfliteKernel, RoundsAFusedBoundAwayFromZero) {
  const TfliteKernel add = tflite_kernel(Op::add, 1, 2, Clamp{-1.0, 5.0}).value();
  EXPECT_EQ(add.evaluate({100, 100}), 3U);
  EXPECT_EQ(add.evaluate({0x80, 0x80}), 0xFFU);
}

TEST(TfliteKernel, DeclinesWhatAbortsOrOverflows) {
  EXPECT_TRUE(tflite_kernel(Op::add, 1, 0x1p-18F));
  EXPECT_EQ(tflite_kernel(Op::add, 1, 0x1p-19F).status().code(), Code::unsupported);
  EXPECT_TRUE(tflite_kernel(Op::mul, 1, 0x1p-15F));
  EXPECT_EQ(tflite_kernel(Op::mul, 1, 0x1p-16F).status().code(), Code::unsupported);
  EXPECT_EQ(tflite_kernel(Op::prelu, 1e30F, 1e-30F).status().code(), Code::unsupported);
  EXPECT_TRUE(tflite_kernel(Op::less, 0.99F, 1));
  EXPECT_EQ(tflite_kernel(Op::less, 1, 1).status().code(), Code::unsupported);
  EXPECT_EQ(tflite_kernel(Op::div, 1, 1).status().code(), Code::unsupported);
}

}  // namespace
}  // namespace ew::reference
