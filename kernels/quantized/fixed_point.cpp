// The parameters of ops/quantized/fixed_point.hpp.
#include <cmath>
#include <numeric>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

constexpr int kMostFractionBits = 22;
constexpr int kFewestFractionBits = 16;

// Returns the most fraction bits with which the weights and every sum still fit.
int fraction_bits(double factor_a, double factor_b) {
  const double largest_sum = 255 * (std::abs(factor_a) + std::abs(factor_b)) + 258;
  const double largest_factor = std::max(std::abs(factor_a), std::abs(factor_b)) * 1.001;
  return std::min(
      {kMostFractionBits, 30 - std::ilogb(largest_sum), 21 - std::ilogb(largest_factor)});
}

bool guard_fires_often(const FixedPointParams& params) {
  const std::int64_t guard = (1 << params.guard.shift) - params.guard.window;
  return share_of_pairs([&](std::int64_t u, std::int64_t v) {
           return ((params.sum.bias + u * params.sum.a + v * params.sum.b) & guard) == 0;
         }) > 0.005;
}

// Fills in what kFixedPointExactTies needs, if that method is exact for these scales.
//
// In some common unit, the scales are integers A, B and O. While those are below 2^40, the
// definition's sum is exact, and its quotient is a tie only if (x A + y B) / O is one. The excess
// 2 (x A + y B) - (2 steps - 1) O is 2 O times the distance above the tie; within the guard's
// window it has to fit 16 bits.
bool add_exact_excess(const Cell& cell, FixedPointParams& params) {
  const Quantizations& quant = params.quant;
  const auto [least, most] = std::minmax({quant.a.scale, quant.b.scale, quant.out.scale});
  const int last_bit = std::ilogb(least) - 23;
  if (std::ilogb(most) - last_bit >= 40) return false;
  const auto whole = [&](double scale) {
    return static_cast<std::int64_t>(std::ldexp(scale, -last_bit));
  };
  const std::int64_t unit =
      std::gcd(std::gcd(whole(quant.a.scale), whole(quant.b.scale)), whole(quant.out.scale));
  const std::int64_t a = whole(quant.a.scale) / unit;
  const std::int64_t b = whole(quant.b.scale) / unit * (cell.op == Op::sub ? -1 : 1);
  const std::int64_t out = whole(quant.out.scale) / unit;
  if ((2 * out * params.guard.window) >> params.guard.shift >= 1 << 15) return false;

  const std::int64_t lowest = info(cell.a()).min;
  const std::int64_t zero_point = quant.out.zero_point;
  const auto low_bits = [](std::int64_t value) { return static_cast<std::uint16_t>(value); };
  params.excess = {
      low_bits(2 * ((lowest - quant.a.zero_point) * a + (lowest - quant.b.zero_point) * b) +
               (2 * zero_point + 1) * out),
      low_bits(2 * a), low_bits(2 * b), low_bits(2 * out)};
  switch (quant.rounding) {
    case Rounding::half_even: params.tie_down = {low_bits(-zero_point), 1}; break;
    case Rounding::half_away: params.tie_down = {low_bits(-zero_point - 1), 0x8000}; break;
    case Rounding::half_up: params.tie_down = {0, 0}; break;
  }
  return true;
}

}  // namespace

std::optional<FixedPointChoice> make_fixed_point(const Cell& cell, const Quantizations& quant) {
  const auto [factor_a, factor_b] = sum_factors(cell, quant);
  const int shift = fraction_bits(factor_a, factor_b);
  if (shift < kFewestFractionBits) return std::nullopt;

  const std::int64_t one = std::int64_t{1} << shift;
  const double exact_a = std::ldexp(factor_a, shift);
  const double exact_b = std::ldexp(factor_b, shift);
  const double weight_a = std::round(exact_a);
  const double weight_b = std::round(exact_b);
  // This is a bound on the sum's error, and covers the roundings of the f64 definition too.
  const auto error = static_cast<std::int32_t>(
      largest_offset(cell.a(), quant.a) * std::abs(weight_a - exact_a) +
      largest_offset(cell.b(), quant.b) * std::abs(weight_b - exact_b) + 1.01);
  // Some instruction sets keep only 16 bits of the fraction.
  const TieGuard guard{shift, std::max(window_for(error), 1 << (shift - 16))};

  const auto a = static_cast<std::int32_t>(weight_a);
  const auto b = static_cast<std::int32_t>(weight_b);
  const std::int64_t lowest = info(cell.a()).min;
  const std::int64_t bias = (lowest - quant.a.zero_point) * a + (lowest - quant.b.zero_point) * b +
                            quant.out.zero_point * one + one / 2 + error;
  FixedPointParams params{quant, {static_cast<std::int32_t>(bias), a, b}, guard, {}, {}};
  const bool ties_are_common = guard_fires_often(params) && add_exact_excess(cell, params);
  return FixedPointChoice{params, ties_are_common};
}

}  // namespace ew::cpu
