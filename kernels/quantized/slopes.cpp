// The parameters of ops/quantized/slopes.hpp.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {

std::optional<VerifiedMinMaxParams> find_slopes(const Cell& cell, const Quantizations& quant,
                                                const Table& table, TableEntryFunction real_result,
                                                double alpha) {
  const double factor = double{quant.a.scale} / quant.out.scale;
  const double right = real_result(1, alpha) * factor, left = -real_result(-1, alpha) * factor;
  const double most_steps =
      std::max(std::abs(right), std::abs(left)) * largest_offset(cell.a(), quant.a);
  if (!(most_steps < 16000)) return std::nullopt;
  // Take the most fraction bits with which every code fits 16 bits before it saturates.
  const int shift = 14 - std::ilogb(most_steps + 257);
  const std::int64_t bias = std::int64_t{2 * quant.out.zero_point + 1} * (1 << (shift - 1));

  const TypeInfo &from = info(cell.a()), &to = info(cell.out);
  const auto gives_table = [&](std::int64_t a, std::int64_t b) {
    for (std::int64_t code = from.min; code <= from.max; ++code) {
      const std::int64_t x = code - quant.a.zero_point;
      const std::int64_t result = ((std::max(x * a, x * b) >> 15) + bias) >> shift;
      if (table[static_cast<std::uint8_t>(code)] !=
          static_cast<std::uint8_t>(std::clamp(result, to.min, to.max))) {
        return false;
      }
    }
    return true;
  };
  for (const int offset : {0, 1, -1}) {
    const std::int64_t a = std::llround(std::ldexp(right, shift + 15)) + offset;
    const std::int64_t b = std::llround(std::ldexp(left, shift + 15)) + offset;
    if (gives_table(a, b)) {
      return VerifiedMinMaxParams{zero_points(quant), split_factor(a), split_factor(b),
                                  static_cast<std::int16_t>(bias),
                                  static_cast<std::int16_t>(shift)};
    }
  }
  return std::nullopt;
}

}  // namespace ew::cpu
