// The set-up of each quantized method. An empty answer means that the method cannot be exact, or
// would not be fast, with these scales.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "core/cells.hpp"
#include "kernels/quantized/params.hpp"

namespace ew::cpu {

// The output byte for each input byte.
using Table = std::array<std::uint8_t, 256>;
Table make_table(const Cell& cell, const Recipe& recipe);

Ratio make_ratio(const Cell& cell, const Recipe& recipe);

std::optional<Estimate> make_estimate(const Cell& cell, const Recipe& recipe);

std::optional<ScaledEstimate> make_scaled_estimate(const Cell& cell, const Recipe& recipe);

struct FixedPointPlan {
  FixedPoint params;
  bool tie_heavy;  // For kFixedTies, not kFixedPoint.
};
std::optional<FixedPointPlan> make_fixed_point(const Cell& cell, const Recipe& recipe);

std::optional<Digits> make_digits(const Cell& cell, const Recipe& recipe);

std::optional<WideSum> make_wide_sum(const Cell& cell, const Recipe& recipe);

std::optional<WideProduct> make_wide_product(const Recipe& recipe);

std::optional<ProvenProduct> prove_fused_product(const Cell& cell, const Recipe& recipe);
std::optional<ProvenProduct> prove_integer_product(const Cell& cell, const Recipe& recipe);
std::optional<ProvenChoice> prove_choice(const Cell& cell, const Recipe& recipe);

// Of the tie between `below` and the next whole number.
inline bool tie_rounds_up(std::int64_t below, Rounding rounding) {
  return rounding == Rounding::half_even ? below % 2 != 0
                                         : rounding == Rounding::half_up || below >= 0;
}

// Output steps for one step of each input of add or sub.
inline std::array<double, 2> sum_factors(const Cell& cell, const Recipe& recipe) {
  const double out = recipe.out.scale;
  return {recipe.a.scale / out, (cell.op == Op::sub ? -recipe.b.scale : recipe.b.scale) / out};
}

// The share of pairs of 8-bit codes, counted from the lowest, that pass `test`, by a sample.
template <class Test>
double share_of_pairs(Test test) {
  constexpr std::uint32_t kSamples = 512;
  int passed = 0;
  for (std::uint32_t i = 1; i <= kSamples; ++i) {
    const std::uint32_t mixed = i * i * 0x9E3779B1U;
    passed += test(std::int64_t{mixed >> 24U}, std::int64_t{(mixed >> 16U) & 255U}) ? 1 : 0;
  }
  return static_cast<double>(passed) / kSamples;
}

// Adding a bound on a sum's error to its bias puts the true sum within twice that bound below the
// computed one, so that only one side of a whole number needs a guard: this window.
inline std::int32_t window_for(std::int32_t error) {
  return static_cast<std::int32_t>(std::bit_ceil(static_cast<std::uint32_t>(2 * error + 1)));
}

// The largest size of a code less its zero point.
inline double reach(Type type, Quantization quantization) {
  return static_cast<double>(
      std::max(info(type).max - quantization.zero_point, quantization.zero_point - info(type).min));
}

}  // namespace ew::cpu
