// The parameters of ops/quantized/scale_ratio.hpp. Comparing x * scale_a with y * scale_b only asks
// where scale_a / scale_b lies among the fractions y / x. So any fraction in the same gap between
// those gives the same answers. The simplest one is found by descending the Stern-Brocot tree, and
// its terms are at most twice the largest code.
#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

struct Fraction {
  std::int64_t top, bottom;

  Fraction plus(std::int64_t times, Fraction other) const {
    return {top + times * other.top, bottom + times * other.bottom};
  }
  bool within(std::int64_t limit) const { return top <= limit && bottom <= limit; }
};

Fraction simplest_equivalent(double top, double bottom, std::int64_t limit) {
  // The products are exact in f64, so this has the sign of f - top / bottom.
  const auto excess = [&](Fraction f) {
    return static_cast<double>(f.top) * bottom - static_cast<double>(f.bottom) * top;
  };
  Fraction low{0, 1};
  Fraction high{1, 0};
  for (;;) {
    const Fraction middle = low.plus(1, high);
    if (!middle.within(limit) || excess(middle) == 0) return middle;
    const bool below = excess(middle) < 0;
    Fraction& moving = below ? low : high;
    const Fraction towards = below ? high : low;
    for (std::int64_t leap = limit; leap > 0; leap /= 2) {
      const Fraction next = moving.plus(leap, towards);
      if (next.within(limit) && (below ? excess(next) < 0 : excess(next) > 0)) moving = next;
    }
  }
}

}  // namespace

ScaleRatioParams make_scale_ratio(const Cell& cell, const Quantizations& quant) {
  const TypeInfo& codes = info(cell.a());
  const Fraction ratio =
      simplest_equivalent(quant.a.scale, quant.b.scale, codes.size == 1 ? 256 : 32768);
  const std::int64_t bias = (codes.min - quant.a.zero_point) * ratio.top -
                            (codes.min - quant.b.zero_point) * ratio.bottom;
  return {static_cast<std::int32_t>(ratio.top), static_cast<std::int32_t>(ratio.bottom),
          static_cast<std::int32_t>(bias)};
}

}  // namespace ew::cpu
