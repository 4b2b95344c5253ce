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

TEST(Eigen, E1_PowOfABaseNextToOne) {
  const ArrayXf base = filled(0.99999994F);
  EXPECT_EQ(ArrayXf(base.pow(filled(-1e9F)))[kBody], INFINITY);
  EXPECT_EQ(ArrayXf(base.pow(filled(1e9F)))[kBody], 0);
}

TEST(Eigen, E2_ReciprocalOfANegativeSubnormalIsPositive) {
  EXPECT_EQ(ArrayXf(filled(-1e-40F).inverse())[kBody], INFINITY);
}

TEST(Eigen, E3_RsqrtFlushesSubnormals) {
  EXPECT_EQ(ArrayXf(filled(1e-45F).rsqrt())[kBody], INFINITY);
}

TEST(Eigen, E4_RsqrtOfF16RoundsTwiceInTheTail) {
  using Halves = Eigen::Array<Eigen::half, Eigen::Dynamic, 1>;
  const Halves result = Halves(filled(0.2824707F).cast<Eigen::half>()).rsqrt();
  EXPECT_EQ(static_cast<float>(result[kTail]), 1.8828125F);
  EXPECT_EQ(static_cast<float>(result[kBody]), 1.8818359F);
}

TEST(Eigen, E5_ReciprocalIsNotCorrectlyRounded) {
  const ArrayXf x = ArrayXf::LinSpaced(1024, filled(1)[0], 2);
  const ArrayXf inverse = x.inverse();
  EXPECT_TRUE((inverse != x.unaryExpr([](float value) { return 1 / value; })).any());
}

TEST(Eigen, E6_MinDoesNotOrderZeros) {
  const auto min = Eigen::internal::scalar_min_op<float, float, Eigen::PropagateNaN>();
  EXPECT_FALSE(std::signbit(ArrayXf(filled(-0.0F).binaryExpr(filled(0), min))[kBody]));
}

}  // namespace
