// The parameters of `VerifiedEstimateStep`, which rounds an op's f32 estimate with no test for
// ties. It serves the scales at which that estimate can be shown to round as the definition does.
// Those include the scales that make ties common, because each factor is then a simple fraction.
#include <cmath>
#include <utility>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

struct SimpleFraction {
  double top, bottom;
  // The relative distance of the exact factor above the fraction. It is at most 2^-22 in size.
  double excess;
};

// Finds a fraction near above / below among the convergents of its continued fraction.
std::optional<SimpleFraction> simple_fraction(double above, double below) {
  constexpr double kLargestTerm = 0x1p16;
  double rest = above / below;
  double top = 1, bottom = 0, last_top = 0, last_bottom = 1;
  for (;;) {
    const double whole = std::floor(rest);
    last_top = std::exchange(top, whole * top + last_top);
    last_bottom = std::exchange(bottom, whole * bottom + last_bottom);
    if (top > kLargestTerm || bottom > kLargestTerm) return std::nullopt;
    // Each fused multiply-add is exact where the two products are close.
    const double product = below * top;
    const double gap = std::fma(above, bottom, -product) - std::fma(below, top, -product);
    if (std::abs(gap) <= product * 0x1p-22) return SimpleFraction{top, bottom, gap / product};
    rest = 1 / (rest - whole);
  }
}

bool is_power_of_two(double whole) { return std::has_single_bit(static_cast<unsigned>(whole)); }

// Returns a factor for a product of codes, or for their quotient, where the exact factor is above /
// below. With the fraction itself, each result would either be a tie or be well clear of one. The
// exact factor decides those ties by the side of the fraction on which it lies. So does a factor
// that is moved further to that side than the estimate's two roundings can move it back.
std::optional<float> factor_from_fraction(const Cell& cell, Rounding rounding, double above,
                                          double below) {
  const std::optional<SimpleFraction> fraction = simple_fraction(above, below);
  if (!fraction) return std::nullopt;
  const auto [top, bottom, excess] = *fraction;
  const bool divides = cell.op == Op::div;
  const double codes = size_of(cell.a()) == 1 ? 256 : 32769;
  const bool exact = excess == 0;
  if (exact && rounding == Rounding::half_even && is_power_of_two(bottom)) {
    // A product is then exact, unless it saturates. A quotient is exact at a tie, and elsewhere it
    // is further from one than its error, unless the codes and the factor are both large.
    const bool fits = divides ? is_power_of_two(top) && std::min(top, codes) * codes <= 0x1p22
                              : std::max(top, bottom) * codes <= 0x1p23;
    if (fits) return static_cast<float>(top / bottom);
  }
  // Relative to its size, any other result is at least this far from a tie.
  const double clearance = 1 / (2 * codes * (divides ? top : bottom));
  if (clearance < 2.5 * 0x1p-23) return std::nullopt;
  const bool has_ties = divides || std::fmod(bottom, 2) == 0;
  // A smaller excess could be lost in the roundings of the definition itself.
  const bool decided = exact ? rounding == Rounding::half_away : std::abs(excess) > 0x1p-48;
  if (has_ties && !decided) return std::nullopt;
  return static_cast<float>(top / bottom * (1 + (excess < 0 ? -1.25 : 1.25) * 0x1p-23));
}

}  // namespace

std::optional<VerifiedEstimateParams> find_fused_factors(const Cell& cell,
                                                         const Quantizations& quant) {
  const double a = quant.a.scale, b = quant.b.scale, out = quant.out.scale;
  const auto factor = [&](double above, double below) {
    return factor_from_fraction(cell, quant.rounding, above, below);
  };
  std::optional<float> factor_a, factor_b;
  if (is_min_or_max(cell.op)) {
    // These two ops do not limit their estimate, so it has to stay below 2^22.
    if (std::max(a, b) / out > 120) return std::nullopt;
    factor_a = factor(a, out);
    factor_b = factor(b, out);
  } else if (cell.op == Op::prelu) {
    factor_a = factor(a, out);
    factor_b = factor(a * b, out);
  } else {
    factor_a = factor_b = cell.op == Op::div ? factor(a, b * out) : factor(a * b, out);
  }
  if (!factor_a || !factor_b) return std::nullopt;
  return VerifiedEstimateParams{zero_points(quant), *factor_a, *factor_b};
}

}  // namespace ew::cpu
