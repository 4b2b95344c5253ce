// The parameters of ops/quantized/fixed_point.hpp.
#include <cmath>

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

}  // namespace

std::optional<SumChoice<FixedPointParams>> make_fixed_point(const Cell& cell,
                                                            const Quantizations& quant) {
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
  FixedPointParams params{quant, {static_cast<std::int32_t>(bias), a, b}, guard, {}};
  return with_exact_ties(cell, params, guard, guard_fires_often(params));
}

}  // namespace ew::cpu
