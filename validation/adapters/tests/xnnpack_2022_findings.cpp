// What docs/findings.md says of XNNPACK, with nothing of ewcheck in between.
#include <gtest/gtest.h>
#include <xnnpack.h>

#include <array>
#include <cmath>

namespace {

constexpr std::size_t kLength = 64;

// A tensor of equal elements, with the spare bytes that XNNPACK asks for.
template <class T>
auto filled(T value) {
  std::array<T, kLength + XNN_EXTRA_BYTES> elements;
  elements.fill(value);
  return elements;
}

class Xnnpack : public testing::Test {
 protected:
  void SetUp() override { ASSERT_EQ(xnn_initialize(nullptr), xnn_status_success); }

  // These run the operator that `created` is the status of, and delete it.
  template <class T, class Setup>
  T binary(xnn_status created, Setup setup, T x, T y) {
    EXPECT_EQ(created, xnn_status_success);
    auto a = filled(x), b = filled(y), out = filled(T{});
    finish(setup(op_, 1, &kLength, 1, &kLength, a.data(), b.data(), out.data(), nullptr));
    return out[0];
  }

  template <class T, class Create, class Setup>
  T prelu(Create create, Setup setup, T x, T slope) {
    auto a = filled(x), slopes = filled(slope), out = filled(T{});
    EXPECT_EQ(create(kLength, kLength, kLength, slopes.data(), 0, &op_), xnn_status_success);
    finish(setup(op_, 1, a.data(), out.data(), nullptr));
    return out[0];
  }

  float add(float x, float y) {
    return binary(xnn_create_add_nd_f32(-INFINITY, INFINITY, 0, &op_), xnn_setup_add_nd_f32, x, y);
  }

  int add_codes(std::int8_t x, std::int8_t zx, float sx, std::int8_t y, std::int8_t zy, float sy,
                std::int8_t zo, float so) {
    return binary(xnn_create_add_nd_qs8(zx, sx, zy, sy, zo, so, -128, 127, 0, &op_),
                  xnn_setup_add_nd_qs8, x, y);
  }

  xnn_operator_t op_ = nullptr;

 private:
  void finish(xnn_status set_up) {
    EXPECT_EQ(set_up, xnn_status_success);
    EXPECT_EQ(xnn_run_operator(op_, nullptr), xnn_status_success);
    xnn_delete_operator(op_);
  }
};

TEST_F(Xnnpack, X1_NanBecomesMinusInfinityOnX86) {
#if defined(__x86_64__)
  EXPECT_EQ(add(1, NAN), -INFINITY);
  EXPECT_EQ(binary(xnn_create_divide_nd_f32(-INFINITY, INFINITY, 0, &op_), xnn_setup_divide_nd_f32,
                   0.0F, 0.0F),
            -INFINITY);
#else
  EXPECT_TRUE(std::isnan(add(1, NAN)));
#endif
}

TEST_F(Xnnpack, X2_MinAndMaxGiveTheSecondInputOnX86) {
  const auto min = [&](float x, float y) {
    return binary(xnn_create_minimum_nd_f32(0, &op_), xnn_setup_minimum_nd_f32, x, y);
  };
  EXPECT_TRUE(std::isnan(min(1, NAN)));
#if defined(__x86_64__)
  EXPECT_EQ(min(NAN, 1), 1);
  EXPECT_FALSE(std::signbit(min(-0.0F, 0.0F)));
#else
  EXPECT_TRUE(std::isnan(min(NAN, 1)));
#endif
}

TEST_F(Xnnpack, X3_NearTiesAreAStepOff) {
  // -99.500018 steps from the zero point, so -70 is nearest.
  EXPECT_EQ(add_codes(-15, 29, 0.010795754F, -71, 19, 0.031389777F, 30, 0.03316676F), -69);
}

TEST_F(Xnnpack, X4_TiesOfAddGoUp) {
  EXPECT_EQ(add_codes(2, 0, 0.5F, 3, 0, 0.5F, 0, 1), 3);
  EXPECT_EQ(add_codes(-1, 0, 0.5F, -2, 0, 0.5F, 0, 1), -1);
}

TEST_F(Xnnpack, X5_SubnormalsAreFlushed) { EXPECT_EQ(add(1e-40F, 1e-40F), 0); }

TEST_F(Xnnpack, X6_PreluMultipliesMinusZero) {
  constexpr std::uint16_t kMinusZero = 0x8000, kMinusTwo = 0xC000;
  EXPECT_EQ(prelu(xnn_create_prelu_nc_f16, xnn_setup_prelu_nc_f16, kMinusZero, kMinusTwo), 0);
#if defined(__aarch64__)
  EXPECT_FALSE(std::signbit(prelu(xnn_create_prelu_nc_f32, xnn_setup_prelu_nc_f32, -0.0F, -2.0F)));
#endif
}

}  // namespace
