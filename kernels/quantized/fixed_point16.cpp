// The parameters of ops/quantized/fixed_point16.hpp.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {

std::optional<SumChoice<FixedPoint16SumParams>> make_fixed_point16_sum(const Cell& cell,
                                                                       const Quantizations& quant) {
  const auto [factor_a, factor_b] = sum_factors(cell, quant);
  // Take the most fraction bits with which each high digit fits 16 bits. Every sum then fits 32.
  const int shift =
      std::min(20, 14 - std::ilogb(std::max(std::abs(factor_a), std::abs(factor_b)) * 1.01));
  if (shift < 10) return std::nullopt;  // Most vectors would have to be recomputed.

  const auto weight = [&](double factor) { return std::llround(std::ldexp(factor, shift + 16)); };
  const std::int64_t a = weight(factor_a);
  const std::int64_t b = weight(factor_b);
  const FixedPoint16SumParams::Pair low{static_cast<std::int16_t>(a), static_cast<std::int16_t>(b)};
  const FixedPoint16SumParams::Pair high{static_cast<std::int16_t>((a - low.a) / 65536),
                                         static_cast<std::int16_t>((b - low.b) / 65536)};
  if (low.a == INT16_MIN && low.b == INT16_MIN) return std::nullopt;  // Their sum could wrap.

  // Rounding the weights moves a sum by at most 1/2, and dropping 16 bits loses less than 1. With 2
  // added, the sum is above the true one, and by less than 3.
  const FixedPoint16SumParams params{
      quant, low, high, (1 << (shift - 1)) + 2, shift, (1 << shift) - kWindow16, {}};
  const double guarded = share_of_pairs([&](std::int64_t x, std::int64_t y) {
    return ((((x * a + y * b) >> 16) + params.bias) & params.guard) == 0;
  });
  return with_exact_ties(cell, params, {shift, kWindow16}, guarded > 0.01);
}

std::optional<FixedPoint16MulParams> make_fixed_point16_mul(const Quantizations& quant) {
  const double factor = double{quant.a.scale} * quant.b.scale / quant.out.scale;
  // Take the most fraction bits with which the multiplier stays below 1/2.
  const int shift = std::min(20, -2 - std::ilogb(factor * 1.001));
  if (shift < 10) return std::nullopt;  // Most vectors would have to be recomputed.

  // A product is at most 2^30, so rounding the multiplier moves a sum by at most 1/4. Rounding down
  // loses less than 1, so the bias and the guard are the same as for add and sub.
  return FixedPoint16MulParams{
      quant, static_cast<std::int32_t>(std::lround(std::ldexp(factor, shift + 31))),
      (1 << (shift - 1)) + 2, shift, (1 << shift) - kWindow16};
}

}  // namespace ew::cpu
