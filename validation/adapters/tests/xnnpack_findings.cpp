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

void check(xnn_status status) { EXPECT_EQ(status, xnn_status_success); }

struct Settings {
  xnn_datatype type = xnn_datatype_fp32;
  std::size_t length = kLength;
  pthreadpool_t pool = nullptr;
  xnn_quantization_params a = {0, 1}, b = {0, 1}, out = {0, 1};
};

void run_and_delete(xnn_operator_t op, pthreadpool_t pool) {
  check(xnn_run_operator(op, pool));
  xnn_delete_operator(op);
}

// These two return the first element of the output, which starts as 99.
template <class T>
T binary(xnn_binary_operator kind, T x, T y, const Settings& settings = {}) {
  check(xnn_initialize(nullptr));
  auto a = filled(x), b = filled(y), out = filled(T{99});
  xnn_operator_t op = nullptr;
  check(xnn_create_binary_elementwise_nd(kind, settings.type, &settings.a, &settings.b,
                                         &settings.out, 0, &op));
  check(xnn_reshape_binary_elementwise_nd(op, 1, &settings.length, 1, &settings.length,
                                          settings.pool));
  check(xnn_setup_binary_elementwise_nd(op, a.data(), b.data(), out.data()));
  run_and_delete(op, settings.pool);
  return out[0];
}

template <class T>
T unary(xnn_unary_operator kind, T x, xnn_datatype type = xnn_datatype_fp32) {
  check(xnn_initialize(nullptr));
  auto a = filled(x), out = filled(T{99});
  const xnn_unary_params relu = {.clamp = {0, INFINITY}};
  xnn_operator_t op = nullptr;
  check(xnn_create_unary_elementwise_nc(kind, type, type, &relu, nullptr, nullptr, 0, &op));
  check(xnn_reshape_unary_elementwise_nc(op, 1, kLength, kLength, kLength, nullptr));
  check(xnn_setup_unary_elementwise_nc(op, a.data(), out.data()));
  run_and_delete(op, nullptr);
  return out[0];
}

std::uint16_t unary_f16(xnn_unary_operator kind, std::uint16_t bits) {
  return unary(kind, bits, xnn_datatype_fp16);
}

TEST(Xnnpack, X1_OneElementOnSeveralThreadsIsNotWritten) {
  constexpr std::uint16_t kOne = 0x3F80, kTwo = 0x4000;
  Settings settings{.type = xnn_datatype_bf16, .length = 1};
  EXPECT_EQ(binary(xnn_binary_add, kOne, kOne, settings), kTwo);
  settings.pool = pthreadpool_create(4);
  EXPECT_EQ(binary(xnn_binary_add, kOne, kOne, settings), 99);
  pthreadpool_destroy(settings.pool);
}

TEST(Xnnpack, X2_RootsOfHugeValuesAreHalfAsLargeAgain) {
  EXPECT_NEAR(unary(xnn_unary_square_root, 9e37F), 1.42e19, 0.01e19);
  EXPECT_NEAR(unary(xnn_unary_reciprocal_square_root, 9e37F), 1.58e-19, 0.01e-19);
}

TEST(Xnnpack, X3_RootsOfInfinityAndZeroAreNan) {
  EXPECT_TRUE(std::isnan(unary(xnn_unary_square_root, INFINITY)));
  EXPECT_TRUE(std::isnan(unary(xnn_unary_reciprocal_square_root, 0.0F)));
}

TEST(Xnnpack, X4_F16SqrtHasTheWrongDomain) {
  constexpr std::uint16_t kMinusZero = 0x8000, kMinusOne = 0xBC00, kInfinity = 0x7C00;
  EXPECT_EQ(unary_f16(xnn_unary_square_root, kMinusOne), kMinusZero);
  EXPECT_GT(unary_f16(xnn_unary_square_root, kMinusZero) & 0x7FFF, kInfinity);
}

TEST(Xnnpack, X5_LogOfNanAndInfinityIsFinite) {
  EXPECT_NEAR(unary(xnn_unary_log, NAN), 88.78, 0.01);
  EXPECT_NEAR(unary(xnn_unary_log, INFINITY), 88.38, 0.01);
}

TEST(Xnnpack, X6_MinAndMaxDropNanDependingOnTheShape) {
  EXPECT_EQ(binary(xnn_binary_maximum, NAN, 1.0F), 1);
  EXPECT_TRUE(std::isnan(binary(xnn_binary_maximum, NAN, 1.0F, {.length = 1})));
}

TEST(Xnnpack, X7_OnlyTheF16ClampDropsNan) {
  EXPECT_EQ(unary_f16(xnn_unary_clamp, 0x7E00), 0);
  EXPECT_TRUE(std::isnan(unary(xnn_unary_clamp, NAN)));
}

TEST(Xnnpack, X8_GeluOfMinusInfinity) { EXPECT_TRUE(std::isnan(unary(xnn_unary_gelu, -INFINITY))); }

TEST(Xnnpack, X9_TiesOfAddGoUp) {
  const Settings halves{.type = xnn_datatype_qint8, .a = {0, 0.5F}, .b = {0, 0.5F}};
  EXPECT_EQ(binary<std::int8_t>(xnn_binary_add, 2, 3, halves), 3);
  EXPECT_EQ(binary<std::int8_t>(xnn_binary_add, -1, -2, halves), -1);
}

TEST(Xnnpack, X10_SubnormalsAreFlushed) { EXPECT_EQ(binary(xnn_binary_add, 1e-40F, 1e-40F), 0); }

}  // namespace
