// What docs/findings.md says of Eigen, with nothing of ewcheck in between.
#include <gtest/gtest.h>

#include <Eigen/Core>
#include <cmath>

namespace {

using Eigen::ArrayXf;

// The first of 17 elements is in the vector body, and the last in the scalar tail.
constexpr int kBody = 0, kTail = 16;

// Through a volatile, or the compiler would work the answers out itself.
ArrayXf filled(float value) {
  const volatile float unknown = value;
  return ArrayXf::Constant(kTail + 1, static_cast<float>(unknown));
}

TEST(Eigen, E1_ExpAtTheEndsOfItsRange) {
#if defined(__AVX512F__)
  const ArrayXf result = filled(88.5F).exp();
  EXPECT_EQ(result[kBody], INFINITY);
  EXPECT_EQ(result[kTail], 2.723088e38F);
#else
  const ArrayXf result = filled(-INFINITY).exp();
  EXPECT_EQ(result[kBody], 2.938265e-39F);
  EXPECT_EQ(result[kTail], 0);
#endif
}

#if defined(__x86_64__)
TEST(Eigen, E2_PowLosesTheSignOfInfinityAndZero) {
  const ArrayXf result = filled(-INFINITY).pow(filled(3));
  EXPECT_EQ(result[kBody], INFINITY);
  EXPECT_EQ(result[kTail], -INFINITY);
  EXPECT_FALSE(std::signbit(ArrayXf(filled(-0.0F).pow(filled(3)))[kBody]));
}

TEST(Eigen, E4_NegOfZero) {
  const ArrayXf result = -filled(0);
  EXPECT_FALSE(std::signbit(result[kBody]));
  EXPECT_TRUE(std::signbit(result[kTail]));
}
#else
TEST(Eigen, E3_RsqrtOfInfinityAndMinusZero) {
  const ArrayXf result = filled(INFINITY).rsqrt();
  EXPECT_TRUE(std::isnan(result[kBody]));
  EXPECT_EQ(result[kTail], 0);
  EXPECT_EQ(ArrayXf(filled(-0.0F).rsqrt())[kBody], INFINITY);
}

TEST(Eigen, E9_PowOfASignallingNanIsLibms) {
  const ArrayXf result = filled(std::numeric_limits<float>::signaling_NaN()).pow(filled(0));
  EXPECT_TRUE(std::isnan(result[kBody]));
}
#endif

TEST(Eigen, E5_LogAndRsqrtOfSubnormals) {
  const ArrayXf log = filled(1e-45F).log();
  EXPECT_NEAR(log[kBody], -87.34, 0.01);
  EXPECT_NEAR(log[kTail], -103.28, 0.01);
#if defined(__x86_64__)
  const ArrayXf rsqrt = filled(1e-45F).rsqrt();
  EXPECT_GT(rsqrt[kBody], 4e22);
  EXPECT_NEAR(rsqrt[kTail], 2.67e22, 0.01e22);
#endif
}

TEST(Eigen, E6_TheBodyAndTheTailRoundDifferently) {
  const ArrayXf result = filled(1).sin();
  EXPECT_EQ(result[kBody], 0.841471F);
  EXPECT_EQ(result[kTail], 0.84147096F);
}

TEST(Eigen, E7_RsqrtOfF16RoundsTwice) {
  using Halves = Eigen::Array<Eigen::half, Eigen::Dynamic, 1>;
  const Halves result = Halves(filled(0.2824707F).cast<Eigen::half>()).rsqrt();
  EXPECT_EQ(static_cast<float>(result[kTail]), 1.8828125F);
}

TEST(Eigen, E8_MinDoesNotOrderZeros) {
  const auto min = Eigen::internal::scalar_min_op<float, float, Eigen::PropagateNaN>();
  EXPECT_FALSE(std::signbit(ArrayXf(filled(0).binaryExpr(filled(-0.0F), min))[kTail]));
}

}  // namespace
