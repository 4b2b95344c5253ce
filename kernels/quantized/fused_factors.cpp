// The parameters of `VerifiedEstimateStep`, which rounds an op's f32 estimate with no test for
// ties. It serves the scales at which that estimate can be shown to round as the definition does.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

// The result must fit the 16 bits that the kernel keeps of it, and the factor must be far from
// f32's subnormals.
bool is_usable_factor(double factor) { return factor > 0x1p-30 && factor < 120; }

// min and max requantize each input by itself, so each factor is tried on all 256 codes.
std::optional<float> factor_for_input(Type type, Quantization input, const Quantizations& quant) {
  const double exact = double{input.scale} / quant.out.scale;
  if (!is_usable_factor(exact)) return std::nullopt;
  const auto nearest = static_cast<float>(exact);
  const auto rounds_as_defined = [&](float factor) {
    for (std::int64_t code = info(type).min; code <= info(type).max; ++code) {
      const auto x = static_cast<double>(code - input.zero_point);
      // The product is exact in f64, as it is inside the kernel's fused multiply-add.
      const auto steps = static_cast<std::int64_t>(std::nearbyint(x * factor));
      if (std::clamp(steps + quant.out.zero_point, info(type).min, info(type).max) !=
          quantize(x * input.scale, type, quant)) {
        return false;
      }
    }
    return true;
  };
  for (const float factor :
       {nearest, std::nextafter(nearest, INFINITY), std::nextafter(nearest, 0.0F)}) {
    if (rounds_as_defined(factor)) return factor;
  }
  return std::nullopt;
}

// Both arguments are exact, and the result is too.
std::optional<float> power_of_two_ratio(double above, double below) {
  int exponent = 0;
  if (std::frexp(above, &exponent) != std::frexp(below, &exponent)) return std::nullopt;
  const double ratio = above / below;
  return ratio > 0x1p-30 && ratio < 0x1p30 ? std::optional(static_cast<float>(ratio))
                                           : std::nullopt;
}

}  // namespace

std::optional<VerifiedEstimateParams> find_fused_factors(const Cell& cell,
                                                         const Quantizations& quant) {
  const double a = quant.a.scale, b = quant.b.scale, out = quant.out.scale;
  std::optional<float> factor_a, factor_b;
  if (is_min_or_max(cell.op)) {
    factor_a = factor_for_input(cell.a(), quant.a, quant);
    factor_b = factor_for_input(cell.b(), quant.b, quant);
  } else if (cell.op == Op::prelu && quant.rounding == Rounding::half_even) {
    // With powers of two, nothing is rounded before the result.
    factor_a = power_of_two_ratio(a, out);
    factor_b = power_of_two_ratio(a * b, out);
  } else if (cell.op == Op::div && quant.rounding == Rounding::half_even) {
    // Only the quotient is rounded before the result. At a tie it is exact, and elsewhere it is
    // further from a tie than its error, since the divisor is below 256.
    factor_a = factor_b = power_of_two_ratio(a, b * out);
  }
  if (!factor_a || !factor_b) return std::nullopt;
  return VerifiedEstimateParams{zero_points(quant), *factor_a, *factor_b};
}

}  // namespace ew::cpu
