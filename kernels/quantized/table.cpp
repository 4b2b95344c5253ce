// The tables of the 8-bit unary ops. They are not filled by the reference, since it has to check
// them.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

std::int64_t nearest_step(double steps, Rounding rounding) {
  if (std::isnan(steps)) return 0;
  steps = std::clamp(steps, -0x1p17, 0x1p17);
  const double floor = std::floor(steps);
  const auto below = static_cast<std::int64_t>(floor);
  if (steps != floor + 0.5) return steps < floor + 0.5 ? below : below + 1;
  return tie_rounds_up(below, rounding) ? below + 1 : below;
}

}  // namespace

std::int64_t quantize(double value, Type type, const Quantizations& quant) {
  return std::clamp(nearest_step(value / quant.out.scale, quant.rounding) + quant.out.zero_point,
                    info(type).min, info(type).max);
}

Table make_table(const Cell& cell, const Quantizations& quant, CodeRange range,
                 TableEntryFunction real_result, double alpha) {
  const TypeInfo& codes = info(cell.a());
  Table table{};
  for (std::int64_t code = codes.min; code <= codes.max; ++code) {
    const double x = static_cast<double>(code - quant.a.zero_point) * quant.a.scale;
    table[static_cast<std::uint8_t>(code)] = static_cast<std::uint8_t>(
        std::clamp(quantize(real_result(x, alpha), cell.out, quant), range.low, range.high));
  }
  return table;
}

}  // namespace ew::cpu
