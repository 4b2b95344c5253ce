// What docs/findings.md says of Arm Compute Library, with nothing of ewcheck in between. The tests
// in `Neon` are for a CPU without SVE, and those in `Sve2` for one with SVE2.
#include <arm_compute/runtime/NEON/functions/NEActivationLayer.h>
#include <arm_compute/runtime/NEON/functions/NEArithmeticAddition.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseOperations.h>
#include <arm_compute/runtime/NEON/functions/NEElementwiseUnaryLayer.h>
#include <arm_compute/runtime/NEON/functions/NEFloor.h>
#include <arm_compute/runtime/NEON/functions/NEPReluLayer.h>
#include <arm_compute/runtime/NEON/functions/NEQuantizationLayer.h>
#include <arm_compute/runtime/NEON/functions/NESelect.h>
#include <arm_compute/runtime/Tensor.h>
#include <gtest/gtest.h>
#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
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
    case F16: return visit(static_cast<__fp16*>(first));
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

using Activation = ActivationLayerInfo::ActivationFunction;

Ends qsymm16_sum_with_first_input_broadcast() {
  return ends_of<NEArithmeticAddition>(
      {{QSYMM16, 10, {1}, 1}, {QSYMM16, 100, {2}}, {QSYMM16, 0, {1}}}, kSaturate);
}

// The condition's last byte is the last one that can be read.
void select_beside_a_guard_page(std::size_t length) {
  const auto page = static_cast<std::size_t>(getpagesize());
  auto* memory = static_cast<std::uint8_t*>(
      mmap(nullptr, 2 * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(memory + page, page, PROT_NONE);
  Tensor condition, a, b, out;
  condition.allocator()->init({TensorShape(length), 1, U8});
  for (Tensor* tensor : {&a, &b, &out}) tensor->allocator()->init({TensorShape(length), 1, F32});
  NESelect select;
  select.configure(&condition, &a, &b, &out);
  EXPECT_FALSE(condition.info()->has_padding());
  condition.allocator()->import_memory(memory + page - length);
  for (Tensor* tensor : {&a, &b, &out}) tensor->allocator()->allocate();
  select.run();
}

TEST(Neon, A1_SelectReadsPastItsCondition) {
  EXPECT_EXIT(select_beside_a_guard_page(4), testing::KilledBySignal(SIGSEGV), "");
  select_beside_a_guard_page(3);
}

TEST(Neon, A2_Qsymm16AddSwapsTheScalesInTheBody) {
  EXPECT_EQ(qsymm16_sum_with_first_input_broadcast(), (Ends{120, 210}));
}

TEST(Sve2, A2_Qsymm16AddSwapsTheScalesThroughout) {
  EXPECT_EQ(qsymm16_sum_with_first_input_broadcast(), (Ends{120, 120}));
}

TEST(Neon, A3_ByteSumsOverflowWhenTheFirstInputBroadcasts) {
  const Filled a{QASYMM8, 131, {0.033F, 118}, 1}, b{QASYMM8, 115, {0.008F, 125}};
  const Filled out{QASYMM8, 0, {0.0008F, 139}};
  EXPECT_EQ(ends_of<NEArithmeticAddition>({a, b, out}, kSaturate), (Ends{0, 255}));
}

TEST(Neon, A4_SignedMaxIsTwoStepsOffInTheBody) {
  constexpr auto kS8 = QASYMM8_SIGNED;
  const QuantizationInfo in(0.011506375F, -12), out(0.02301275F, -12);
  EXPECT_EQ(ends_of<NEElementwiseMax>({{kS8, 5, in}, {kS8, -67, in}, {kS8, 0, out}}),
            (Ends{-2, -3}));
}

TEST(Sve2, A5_F16SoftplusOfLargeValues) {
  EXPECT_EQ(
      ends_of<NEActivationLayer>({{F16, 20}, {F16}}, ActivationLayerInfo(Activation::SOFT_RELU)),
      (Ends{88.75, 88.75}));
}

TEST(Neon, A6_PowOfANegativeBase) {
  EXPECT_EQ(binary<NEElementwisePower>(-3, -2), (Ends{0, 1.0F / 9}));
}

TEST(Neon, A7_FloorGoesThroughS32) {
  EXPECT_EQ(unary<NEFloor>(0x1p40), (Ends{0x1p31, 0x1p40}));
  EXPECT_EQ(unary<NEFloor>(NAN).body, 0);
}

TEST(Neon, A8_NanIsDroppedInTheTail) {
  const Ends relu =
      ends_of<NEActivationLayer>({{F32, NAN}, {F32}}, ActivationLayerInfo(Activation::RELU));
  for (const Ends ends :
       {binary<NEElementwiseMax>(0, NAN), binary<NEElementwiseMin>(0, NAN), relu}) {
    EXPECT_TRUE(std::isnan(ends.body));
    EXPECT_EQ(ends.tail, 0);
  }
}

TEST(Neon, A9_LogOutsideItsDomain) {
  EXPECT_NEAR(unary<NELogLayer>(0).body, -88.03, 0.01);
  EXPECT_EQ(unary<NELogLayer>(0).tail, -INFINITY);
  EXPECT_NEAR(unary<NELogLayer>(-1).body, 177.45, 0.01);
}

TEST(Neon, A10_RsqrtOfZeroAndInfinity) {
  EXPECT_TRUE(std::isnan(unary<NERsqrtLayer>(0).body));
  EXPECT_EQ(unary<NERsqrtLayer>(0).tail, INFINITY);
  EXPECT_TRUE(std::isnan(unary<NERsqrtLayer>(INFINITY).body));
}

TEST(Neon, A11_QuantizingWraps) {
  EXPECT_EQ(ends_of<NEQuantizationLayer>({{F32, 3e9}, {QASYMM8, 7, {1, 124}}}).body, 0);
}

TEST(Neon, A12_TiesDifferBetweenBodyAndTail) {
  EXPECT_EQ(ends_of<NEPReluLayer>(
                {{QASYMM8, 8, {0.5F, 10}}, {QASYMM8, 5, {0.5F}}, {QASYMM8, 0, {1, 10}}}),
            (Ends{8, 7}));
}

TEST(Neon, A13_TheBodyApproximatesWhatTheTailGetsFromLibm) {
  const Ends power = binary<NEElementwisePower>(0.99999934F, -9263.6455F);
  EXPECT_NEAR(power.body, 0.978, 0.001);
  EXPECT_NEAR(power.tail, 1.006, 0.001);
}

TEST(Neon, A14_QuantizedArithmeticIsInF32) {
  // 3 * 0.1F and 0.3F differ, but not once they are rounded to f32.
  EXPECT_EQ(ends_of<NEElementwiseComparison>({{QASYMM8, 3, {0.1F}}, {QASYMM8, 1, {0.3F}}, {U8}},
                                             ComparisonOperation::Equal),
            (Ends{255, 255}));
}

TEST(Neon, A15_PreluMultipliesZero) {
  EXPECT_TRUE(std::signbit(binary<NEPReluLayer>(0, -2).body));
  EXPECT_TRUE(std::isnan(binary<NEPReluLayer>(0, INFINITY).body));
}

}  // namespace
