// The tables of the 8-bit unary ops. They are not filled by the reference, since it has to check
// them.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

std::int64_t nearest_step(double steps, Rounding rounding) {
  if (std::isnan(steps)) return 0;
  steps = std::clamp(steps, -1024.0, 1024.0);
  const double floor = std::floor(steps);
  const auto below = static_cast<std::int64_t>(floor);
  if (steps != floor + 0.5) return steps < floor + 0.5 ? below : below + 1;
  return tie_rounds_up(below, rounding) ? below + 1 : below;
}

}  // namespace

Table make_table(const Cell& cell, const Quantizations& quant, TableEntryFunction real_result) {
  const TypeInfo& codes = info(cell.a());
  Table table{};
  for (std::int64_t code = codes.min; code <= codes.max; ++code) {
    const double x = static_cast<double>(code - quant.a.zero_point) * quant.a.scale;
    const std::int64_t steps = nearest_step(real_result(x) / quant.out.scale, quant.rounding);
    table[static_cast<std::uint8_t>(code)] =
        static_cast<std::uint8_t>(std::clamp(steps + quant.out.zero_point, codes.min, codes.max));
  }
  return table;
}

}  // namespace ew::cpu
