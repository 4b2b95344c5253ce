// The f32 estimate of a cast to a quantized type, and how near a tie it can be trusted.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {

RequantizeParams make_requantize(const Cell& cell, const Quantizations& quant, CodeRange range) {
  const auto factor = static_cast<float>(double{quant.a.scale} / quant.out.scale);
  RequantizeParams params{.quant = quant,
                          .factor = factor,
                          .safe_distance = 0.5F - 0x1p-24F,
                          .low = static_cast<std::int32_t>(range.low),
                          .high = static_cast<std::int32_t>(range.high),
                          .low_steps = static_cast<float>(range.low - quant.out.zero_point),
                          .high_steps = static_cast<float>(range.high - quant.out.zero_point)};
  int exponent = 0;
  const bool is_exact =
      std::frexp(quant.a.scale, &exponent) == std::frexp(quant.out.scale, &exponent);
  if (!std::isnormal(factor) || factor > 0x1p100F) {
    // No lane is safe, so every vector is computed in f64. With so large a factor a subnormal input
    // can matter, and 32-bit NEON would flush it.
    params.factor = 1;
    params.safe_distance = 0;
  } else if (is_exact && quant.rounding == Rounding::half_even) {
    // The factor is a power of two, so the estimate is the result, and even a tie is safe.
    params.safe_distance = 1;
  } else if (kQuantized8.has(cell.out)) {
    params.safe_distance -= 256 * kRequantizeError;
  }
  return params;
}

}  // namespace ew::cpu
