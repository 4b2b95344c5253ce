// Tables for 8-bit unary ops. The reference is deliberately not used: it has to check these.
#include <cmath>
#include <cstdlib>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

double apply_unary(Op op, double x) {
  switch (op) {
    case Op::rsqrt: return 1 / std::sqrt(x);
    case Op::exp: return std::exp(x);
    case Op::log: return std::log(x);
    case Op::sin: return std::sin(x);
    case Op::round: return std::nearbyint(x);
    case Op::neg: return -x;
    case Op::abs: return std::abs(x);
    default: std::abort();  // A unary op that lacks its line here.
  }
}

std::int64_t nearest_step(double steps, Rounding rounding) {
  if (std::isnan(steps)) return 0;
  steps = std::clamp(steps, -1024.0, 1024.0);
  const double floor = std::floor(steps);
  const auto below = static_cast<std::int64_t>(floor);
  if (steps != floor + 0.5) return steps < floor + 0.5 ? below : below + 1;
  return tie_rounds_up(below, rounding) ? below + 1 : below;
}

}  // namespace

Table make_table(const Cell& cell, const Recipe& recipe) {
  const TypeInfo& codes = info(cell.a());
  Table table{};
  for (std::int64_t code = codes.min; code <= codes.max; ++code) {
    const double x = static_cast<double>(code - recipe.a.zero_point) * recipe.a.scale;
    const std::int64_t steps =
        nearest_step(apply_unary(cell.op, x) / recipe.out.scale, recipe.rounding);
    table[static_cast<std::uint8_t>(code)] =
        static_cast<std::uint8_t>(std::clamp(steps + recipe.out.zero_point, codes.min, codes.max));
  }
  return table;
}

}  // namespace ew::cpu
