// What docs/findings.md says of Arm Compute Library, with nothing of ewcheck in between.
#include <arm_compute/runtime/NEON/functions/NEArithmeticAddition.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticSubtraction.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseOperations.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseUnaryLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPReluLayer.h>
#include <arm_compute/runtime/NEON/functions/NEPixelWiseMultiplication.h>
#include <arm_compute/runtime/Tensor.h>
#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <tuple>

namespace {

using namespace arm_compute;
using enum DataType;

constexpr std::size_t kLength = 17;  // 16 in the vector body, and 1 in the tail.
constexpr auto kSaturate = ConvertPolicy::SATURATE;

// A tensor of equal elements.
struct Filled {
  DataType type;
  double value = 0;
  QuantizationInfo quantization = {};
  std::size_t length = kLength;
};

template <class Visit>
void with_elements(Tensor& tensor, Visit visit) {
  void* first = tensor.ptr_to_element({0});
  switch (tensor.info()->data_type()) {
    case F32: return visit(static_cast<float*>(first));
    case S16:
    case QSYMM16: return visit(static_cast<std::int16_t*>(first));
    case QASYMM8_SIGNED: return visit(static_cast<std::int8_t*>(first));
    default: return visit(static_cast<std::uint8_t*>(first));
  }
}

struct Ends {
  double body, tail;

  bool operator==(const Ends&) const = default;
  friend void PrintTo(const Ends& ends, std::ostream* to) { *to << ends.body << ", " << ends.tail; }
};

// The output's first and last elements. The last of `operands` is the output, as it starts.
template <class Function, std::size_t count, class... Options>
Ends ends_of(const Filled (&operands)[count], Options... options) {
  std::array<Tensor, count> tensors;
  for (std::size_t i = 0; i < count; ++i) {
    const Filled& given = operands[i];
    tensors[i].allocator()->init({TensorShape(given.length), 1, given.type, given.quantization});
  }
  Function function;
  std::apply(
      [&](auto&... tensor) {
        EXPECT_TRUE(static_cast<bool>(Function::validate(tensor.info()..., options...)));
        function.configure(&tensor..., options...);
      },
      tensors);
  for (std::size_t i = 0; i < count; ++i) {
    tensors[i].allocator()->allocate();
    with_elements(tensors[i], [&]<class T>(T* first) {
      std::fill_n(first, operands[i].length, static_cast<T>(operands[i].value));
    });
  }
  function.run();
  Ends ends{};
  with_elements(tensors.back(), [&](auto* first) {
    ends = {static_cast<double>(first[0]),
            static_cast<double>(first[operands[count - 1].length - 1])};
  });
  return ends;
}

template <class Function>
Ends unary(double x) {
  return ends_of<Function>({{F32, x}, {F32}});
}

template <class Function>
Ends binary(double x, double y) {
  return ends_of<Function>({{F32, x}, {F32, y}, {F32}});
}

template <std::size_t count>
Ends product(const Filled (&operands)[count]) {
  return ends_of<NEPixelWiseMultiplication>(operands, 1.0F, kSaturate, RoundingPolicy::TO_ZERO);
}

TEST(Acl, A1_U8MulLeavesMostOfARowUnwritten) {
  constexpr std::size_t kLong = 32;
  EXPECT_EQ(product({{U8, 2, {}, kLong}, {U8, 3, {}, kLong}, {U8, 99, {}, kLong}}), (Ends{6, 99}));
}

// [10, 20] with the one value 5, after which memory holds a 7.
template <class Function, class T, class... Options>
int second_result(DataType type, Options... options) {
  std::array<T, 2> a = {10, 20}, b = {5, 7};
  std::array<std::int16_t, 2> out{};
  Tensor x, y, result;
  x.allocator()->init({TensorShape(2U), 1, type, QuantizationInfo(1)});
  y.allocator()->init({TensorShape(1U), 1, type, QuantizationInfo(1)});
  result.allocator()->init({TensorShape(2U), 1, type == U8 ? S16 : type, QuantizationInfo(1)});
  EXPECT_TRUE(static_cast<bool>(Function::validate(x.info(), y.info(), result.info(), options...)));
  Function function;
  function.configure(&x, &y, &result, options...);
  EXPECT_FALSE(y.info()->has_padding());
  x.allocator()->import_memory(a.data());
  y.allocator()->import_memory(b.data());
  result.allocator()->import_memory(out.data());
  function.run();
  return out[1];
}

TEST(Acl, A2_SomeKernelsIgnoreABroadcastAlongRows) {
  for (const DataType type : {S16, QSYMM16}) {
    EXPECT_EQ((second_result<NEPixelWiseMultiplication, std::int16_t>(type, 1.0F, kSaturate,
                                                                      RoundingPolicy::TO_ZERO)),
              20 * 7);
  }
  EXPECT_EQ((second_result<NEArithmeticSubtraction, std::uint8_t>(U8, kSaturate)), 20 - 7);
}

TEST(Acl, A3_Qsymm16AddSwapsTheScalesWhenTheFirstInputBroadcasts) {
  EXPECT_EQ(ends_of<NEArithmeticAddition>(
                {{QSYMM16, 10, {1}, 1}, {QSYMM16, 100, {2}}, {QSYMM16, 0, {1}}}, kSaturate),
            (Ends{120, 210}));
}

TEST(Acl, A4_Qsymm16SubWithABroadcastHasTheWrongSign) {
  EXPECT_EQ(ends_of<NEArithmeticSubtraction>(
                {{QSYMM16, 10, {1}}, {QSYMM16, 3, {1}, 1}, {QSYMM16, 0, {1}}}, kSaturate),
            (Ends{-7, -7}));
}

TEST(Acl, A5_SubNegatesTheReverseDifferenceWhenTheSecondInputBroadcasts) {
  EXPECT_EQ(ends_of<NEArithmeticSubtraction>({{U8, 10}, {U8, 3, {}, 1}, {U8}}, kSaturate).body, 0);
  EXPECT_EQ(
      ends_of<NEArithmeticSubtraction>({{S16, -11349}, {S16, 32767, {}, 1}, {S16}}, kSaturate).body,
      -32767);
  EXPECT_TRUE(std::signbit(
      ends_of<NEArithmeticSubtraction>({{F32, 2}, {F32, 2, {}, 1}, {F32}}, kSaturate).body));
}

TEST(Acl, A6_SomeQuantizedKernelsTruncateInTheBody) {
  constexpr auto kS8 = QASYMM8_SIGNED;
  EXPECT_EQ(ends_of<NEElementwiseMax>({{kS8, -11, {0.25F}}, {kS8, -11, {0.25F}}, {kS8, 0, {1}}}),
            (Ends{-2, -3}));
  EXPECT_EQ(ends_of<NEArithmeticSubtraction>(
                {{QASYMM8, 12, {0.25F}}, {QASYMM8, 1, {0.25F}, 1}, {QASYMM8, 0, {1}}}, kSaturate),
            (Ends{2, 3}));
}

TEST(Acl, A7_TiesDifferBetweenBodyAndTail) {
  EXPECT_EQ(ends_of<NEArithmeticAddition>(
                {{QASYMM8, 2, {0.5F}}, {QASYMM8, 3, {0.5F}}, {QASYMM8, 0, {1}}}, kSaturate),
            (Ends{2, 3}));
}

TEST(Acl, A8_HugeQuantizedResultsWrap) {
  const QuantizationInfo tiny(0x1p-16F, 1);
  EXPECT_EQ(product({{QASYMM8, 255, {1}}, {QASYMM8, 255, {1}}, {QASYMM8, 0, tiny}}).tail, 0);
}

TEST(Acl, A9_MinAndMaxDropNanInTheTail) {
  for (const Ends ends : {binary<NEElementwiseMax>(1, NAN), binary<NEElementwiseMin>(1, NAN)}) {
    EXPECT_TRUE(std::isnan(ends.body));
    EXPECT_EQ(ends.tail, 1);
  }
}

TEST(Acl, A10_PowOfANegativeBase) {
  EXPECT_EQ(binary<NEElementwisePower>(-2, 2), (Ends{INFINITY, 4}));
}

TEST(Acl, A11_LogOutsideItsDomain) {
  EXPECT_NEAR(unary<NELogLayer>(0).body, -88.03, 0.01);
  EXPECT_EQ(unary<NELogLayer>(0).tail, -INFINITY);
  EXPECT_NEAR(unary<NELogLayer>(-1).body, 177.45, 0.01);
  EXPECT_TRUE(std::isnan(unary<NELogLayer>(-1).tail));
}

TEST(Acl, A12_SinOfLargeArguments) {
  EXPECT_NEAR(unary<NESinLayer>(1e6).body, -0.3759, 1e-4);
  EXPECT_NEAR(unary<NESinLayer>(1e6).tail, -0.3500, 1e-4);
  EXPECT_TRUE(std::isnan(unary<NESinLayer>(1e10).body));
}

TEST(Acl, A13_RsqrtOfZeroAndInfinity) {
  EXPECT_TRUE(std::isnan(unary<NERsqrtLayer>(0).body));
  EXPECT_EQ(unary<NERsqrtLayer>(0).tail, INFINITY);
  EXPECT_TRUE(std::isnan(unary<NERsqrtLayer>(INFINITY).body));
}

TEST(Acl, A14_TheBodyApproximatesWhatTheTailGetsFromLibm) {
  EXPECT_EQ(binary<NEElementwisePower>(3, 3), (Ends{26.999886F, 27}));
  EXPECT_EQ(unary<NELogLayer>(0.99999946F).body, 4.7683716e-7F);
  EXPECT_EQ(unary<NEExpLayer>(-88), (Ends{3.54297e-40F, 6.054601e-39F}));
}

TEST(Acl, A15_QuantizedArithmeticIsInF32) {
  // 3 * 0.1F and 0.3F differ, but not once they are rounded to f32.
  EXPECT_EQ(ends_of<NEElementwiseComparison>({{QASYMM8, 3, {0.1F}}, {QASYMM8, 1, {0.3F}}, {U8}},
                                             ComparisonOperation::Equal),
            (Ends{255, 255}));
}

TEST(Acl, A16_PreluMultipliesZero) {
  EXPECT_TRUE(std::signbit(binary<NEPReluLayer>(0, -2).body));
  EXPECT_TRUE(std::isnan(binary<NEPReluLayer>(0, INFINITY).body));
}

}  // namespace
