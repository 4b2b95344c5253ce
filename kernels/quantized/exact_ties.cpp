// The parameters with which add and sub decide every tie in integers.
//
// In some common unit, the scales are integers A, B and O. While those are small enough, the
// definition's sum is exact, and its quotient is a tie only if (x A + y B) / O is one. The excess
// 2 (x A + y B) - (2 steps - 1) O is 2 O times the distance above the tie; within the guard's
// window it has to fit 16 bits.
#include <cmath>
#include <numeric>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {

std::optional<ExactTies> make_exact_ties(const Cell& cell, const Quantizations& quant,
                                         TieGuard guard) {
  const bool has_bytes = size_of(cell.a()) == 1;
  const auto [least, most] = std::minmax({quant.a.scale, quant.b.scale, quant.out.scale});
  const int last_bit = std::ilogb(least) - 23;
  if (std::ilogb(most) - last_bit >= (has_bytes ? 40 : 37)) return std::nullopt;
  const auto whole = [&](double scale) {
    return static_cast<std::int64_t>(std::ldexp(scale, -last_bit));
  };
  const std::int64_t unit =
      std::gcd(std::gcd(whole(quant.a.scale), whole(quant.b.scale)), whole(quant.out.scale));
  const std::int64_t a = whole(quant.a.scale) / unit;
  const std::int64_t b = whole(quant.b.scale) / unit * (cell.op == Op::sub ? -1 : 1);
  const std::int64_t out = whole(quant.out.scale) / unit;
  if ((2 * out * guard.window) >> guard.shift >= 1 << 15) return std::nullopt;

  const std::int64_t origin = has_bytes ? info(cell.a()).min : 0;
  const std::int64_t zero_point = quant.out.zero_point;
  const auto low_bits = [](std::int64_t value) { return static_cast<std::uint16_t>(value); };
  ExactTies ties = {};
  ties.excess = {
      low_bits(2 * ((origin - quant.a.zero_point) * a + (origin - quant.b.zero_point) * b) +
               (2 * zero_point + 1) * out),
      low_bits(2 * a), low_bits(2 * b), low_bits(2 * out)};
  switch (quant.rounding) {
    case Rounding::half_even: ties.down = {low_bits(-zero_point), 1}; break;
    case Rounding::half_away: ties.down = {low_bits(-zero_point - 1), 0x8000}; break;
    case Rounding::half_up: ties.down = {0, 0}; break;
  }
  return ties;
}

}  // namespace ew::cpu
