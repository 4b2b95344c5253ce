// Small inputs of the kinds that other libraries have got wrong, with the right answers, for
// testing the reference and any kernel. Needs only ew_reference.
#pragma once

#include <cmath>
#include <functional>
#include <string>
#include <vector>

#include "core/buffers.hpp"
#include "core/element.hpp"
#include "reference/error.hpp"

namespace ew::hard_cases {

// Stored values in row-major order. One value stands for as many as the shape needs.
using Values = std::vector<double>;

struct Operand {
  Values values;
  std::optional<Shape> shape = {};  // By default a vector of the values.
  Quantization quantization = {};
};

struct Case {
  std::string kind;
  Op op;
  Type type;
  Operand a;
  std::optional<Operand> b;
  Operand out;
  Rounding rounding = Rounding::half_even;
  Overflow overflow = Overflow::wrap;
  std::string refusal = {};  // Part of the reason, if the case must be refused.
  bool output_over_a = false;
};

inline Operand many(std::int64_t count, double value, Quantization quantization = {}) {
  return {{value}, Shape{count}, quantization};
}

inline Operand zeros_but_one(std::size_t count, std::size_t index, double value) {
  Values values(count);
  values[index] = value;
  return {values};
}

inline std::vector<Case> all() {
  using enum Op;
  using enum Type;
  using enum Rounding;
  using O = Operand;
  constexpr double inf = INFINITY;
  constexpr double nan = NAN;
  const O twos = many(17, 2, {0.5, 0});
  const O threes = many(17, 3, {0.5, 0});
  const O dividends{{-2147483648, 5, -5}};
  const O divisors{{-1, 0, 2}};
  // clang-format off
  std::vector<Case> cases = {
      {"NaN in a broadcast path", min, f32, {{nan, 1, 20}}, O{{10}}, {{nan, 1, 10}}},
      {"NaN in a broadcast path", min, f32, {{10}}, O{{nan, 1, 20}}, {{nan, 1, 10}}},
      {"NaN in a comparison", not_equal, f32, zeros_but_one(32, 13, nan), O{{0}},
       zeros_but_one(32, 13, 255)},
      {"infinity through a blend", prelu, f32, {{inf, -inf, -2.5}}, O{{0.25, 0.5, 0.25}},
       {{inf, -inf, -0.625}}},
      {"refinement of an estimate", rsqrt, f32, {{0, -0.0, inf, -1}}, {}, {{inf, -inf, 0, nan}}},
      {"pow's domain", pow, f32, {{-2, -2, 0, -4, 0}}, O{{2, 3, 2, 0.5, 0}}, {{4, -8, 0, nan, 1}}},
      {"relative error near a root", log, f32, {{1 + 0x1p-23}}, {}, {{1.1920928e-7F}}},
      {"large arguments", sin, f32, {{1e9, 1e10}}, {}, {{0.54584345F, -0.48750603F}}},
      {"ties", round, f32, {{0.5, 2.5, -1.5, 0.49999997F}}, {}, {{0, 2, -2, 0}}},
      {"f16 overflow", squared_diff, f16, {{300, 255, 256}}, O{{299, 0, 0}}, {{1, 65024, inf}}},
      {"integers through floats", div, s32, {{777777777, -1999999999}}, O{{11}},
       {{70707070, -181818181}}},
      {"trapping division", div, s32, dividends, divisors, {{-2147483648, 0, -2}}},
      {"trapping division", div, s32, dividends, divisors, {{2147483647, 0, -2}}, half_even,
       Overflow::saturate},
      {"both sides broadcast", sub, f32, {{1, 2}, Shape{2, 1}}, O{{10, 20, 30}, Shape{1, 3}},
       {{-9, -19, -29, -8, -18, -28}, Shape{2, 3}}},
      {"first input broadcast, scales differ", add, qasymm8, many(1, 10, {0.5, 0}),
       many(17, 100, {0.25, 0}), many(17, 30)},
      {"tie in body and tail", add, qasymm8, twos, threes, many(17, 2)},
      {"tie in body and tail", add, qasymm8, twos, threes, many(17, 3), half_away},
      {"near-tie", add, qasymm8_signed, many(1, -114, {0.02534690499305725F, -106}),
       many(1, -122, {0.035809919238090515F, -120}), many(1, -113, {0.0365859717130661F, -105})},
      {"extreme scale ratio", add, qasymm8_signed, {{1, 1, 0}}, O{{-1, 0, -1}},
       {{0, 127, -128}, {}, {0x1p-20, 0}}},
      {"overflow before the zero point", mul, qasymm8, many(19, 255), many(19, 255),
       many(19, 255, {0x1p-16, 1})},
      {"empty", mul, f32, {{1}}, many(0, 0), many(0, 0)},
      {"bad alias", add, f32, {{1, 2}}, O{{1}, Shape{2, 2}}, {{0}, Shape{2, 2}}, half_even,
       Overflow::wrap, "overlaps input a", true},
      {"rank 9", neg, f32, {{1}, Shape(9, 1)}, {}, {{0}, Shape(9, 1)}, half_even, Overflow::wrap,
       "limit of 8"},
      {"NaN in body and tail", max, f32, many(17, 1), many(17, nan), many(17, nan)},
      {"negative base in body and tail", pow, f32, many(17, -2), many(17, 2), many(17, 4)},
      {"log of zero", log, f32, many(17, 0), {}, many(17, -inf)},
      {"log of a negative", log, f32, many(17, -1), {}, many(17, nan)},
      {"large argument in body and tail", sin, f32, many(17, 1e6), {}, many(17, -0.3499935F)},
      {"rsqrt of zero in body and tail", rsqrt, f32, many(17, 0), {}, many(17, inf)},
  };
  // clang-format on
  for (const std::int64_t n : {7, 8}) {
    cases.push_back({"signed zero by length", min, f32, many(n, 0), many(n, -0.0), many(n, -0.0)});
    cases.push_back({"signed zero by length", min, f32, many(n, -0.0), many(n, 0), many(n, -0.0)});
  }
  for (const Rounding mode : {half_even, half_away, half_up}) {
    cases.push_back({"just under a tie", add, qasymm8_signed, many(1, 1), many(1, -1, {0x1p-53, 0}),
                     many(1, 0, {2, 0}), mode});
  }
  return cases;
}

inline TensorInfo info_of(Type type, const Operand& operand) {
  return {
      type, operand.shape.value_or(Shape{std::ssize(operand.values)}), {}, operand.quantization};
}

inline double value_at(const Operand& operand, std::int64_t index) {
  return operand.values[static_cast<std::size_t>(index) % operand.values.size()];
}

inline std::vector<std::uint32_t> memory_of(Type type, const Operand& operand) {
  const std::int64_t count = element_count(info_of(type, operand).shape);
  std::vector<std::uint32_t> memory(static_cast<std::size_t>(count));
  for (std::int64_t i = 0; i < count; ++i) write_real(type, memory.data(), i, value_at(operand, i));
  return memory;
}

// Validates, configures and runs.
using Runner = std::function<Status(const Operation&, const Buffers&)>;

// What is wrong with the runner's answer; empty if nothing is. An approximate op may be `ulps` from
// the right answer.
inline std::string fault(const Case& row, const Runner& run, double ulps = 0) {
  const TensorInfo out = info_of(is_comparison(row.op) ? Type::u8 : row.type, row.out);
  Operation operation{row.op,       info_of(row.type, row.a),
                      std::nullopt, {out.type, out.shape, {}, out.quantization},
                      row.overflow, row.rounding};
  if (row.b) operation.b = info_of(row.type, *row.b);
  std::vector<std::uint32_t> a = memory_of(row.type, row.a);
  const std::vector<std::uint32_t> b = memory_of(row.type, row.b.value_or(row.a));
  std::vector<std::uint32_t> got(static_cast<std::size_t>(element_count(out.shape)), 0x5A5A5A5A);

  const Status status =
      run(operation, {{a.data(), b.data()}, row.output_over_a ? a.data() : got.data()});
  if (!row.refusal.empty()) {
    return status.reason().find(row.refusal) == std::string::npos ? "not refused as it must be"
                                                                  : "";
  }
  if (!status) return status.reason();
  const bool approximate = has_flag(row.op, kApproximate) && is_float(row.type);
  for (std::int64_t i = 0; i < std::ssize(got); ++i) {
    const double value = read_real(out.type, got.data(), i);
    const double right = value_at(row.out, i);
    if (approximate ? reference::ulp_error(out.type, value, right) > ulps
                    : !reference::same_value(value, right)) {
      return "element " + std::to_string(i) + " is " + std::to_string(value);
    }
  }
  return "";
}

}  // namespace ew::hard_cases
