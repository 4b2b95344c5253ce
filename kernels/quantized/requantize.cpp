// The f32 estimates of casts to and from the quantized types, and how far they can be trusted.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {

RequantizeParams make_requantize(const Cell& cell, const Quantizations& quant, CodeRange range) {
  const auto factor = static_cast<float>(double{quant.a.scale} / quant.out.scale);
  RequantizeParams params{
      .quant = quant,
      .factor = factor,
      .safe_distance = 0.5F - 0x1p-24F,
      .low = static_cast<std::int32_t>(range.low),
      .high = static_cast<std::int32_t>(range.high),
      .low_steps = static_cast<float>(range.low - quant.out.zero_point),
      .high_steps = static_cast<float>(range.high - quant.out.zero_point),
      .sum_factor = factor * 0x1p16F,
      .sum_bias = static_cast<float>(
          0x1p16 * (static_cast<double>(quant.out.zero_point - info(cell.out).min) + 0.5) +
          kRequantizeSumError),
      .lowest_code = static_cast<std::uint8_t>(info(cell.out).min)};
  int exponent = 0;
  const bool is_exact =
      std::frexp(quant.a.scale, &exponent) == std::frexp(quant.out.scale, &exponent);
  if (!std::isnormal(factor) || factor > 0x1p100F) {
    // No lane is safe, so every vector is computed in f64. With so large a factor a subnormal input
    // can matter, and 32-bit NEON would flush it.
    params.factor = 1;
    params.safe_distance = params.sum_factor = params.sum_bias = 0;
  } else if (is_exact && quant.rounding == Rounding::half_even) {
    // The factor is a power of two, so the estimate is the result, and even a tie is safe.
    params.safe_distance = 1;
  } else if (kQuantized8.has(cell.out)) {
    params.safe_distance -= 256 * kRequantizeError;
  }
  return params;
}

bool products_round_once(const Cell& cell, Quantization quantization) {
  const TypeInfo& codes = info(cell.a());
  for (std::int64_t code = codes.min; code <= codes.max; ++code) {
    const double product = static_cast<double>(code - quantization.zero_point) * quantization.scale;
    const auto rounded = static_cast<float>(std::min(std::abs(product), 0x1p127));
    // An f32 can be a tie of a shorter type only if its last 12 bits are zero.
    if (rounded != std::abs(product) && (std::bit_cast<std::uint32_t>(rounded) & 0xFFFU) == 0)
      return false;
  }
  return true;
}

}  // namespace ew::cpu
