// The factors and error bounds of the formulas in ops/quantized/estimate.hpp.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

// The relative error of one f32 rounding, with 1% to spare for products of errors and for the
// roundings of the f64 recipe itself.
constexpr double kRounding = 1.01 * 0x1p-24;

// The estimate is within absolute + relative * |estimate| of the recipe's steps.
struct Formula {
  double factor_a, factor_b;
  double absolute, relative;
};

Formula formula(const Cell& cell, const Recipe& recipe, double largest_steps) {
  const double a = recipe.a.scale;
  const double b = recipe.b.scale;
  const double out = recipe.out.scale;
  // x * factor_a carries its factor's rounding; y * factor_b that, and its own.
  const auto sum_error = [&](double unit) {
    return kRounding * (reach(cell.a, recipe.a) * a + 2 * reach(cell.b, recipe.b) * b) / unit;
  };
  switch (cell.op) {
    case Op::add: return {a / out, b / out, sum_error(out), kRounding};
    case Op::sub: return {a / out, -b / out, sum_error(out), kRounding};
    case Op::mul: return {a * b / out, 1, 0, 3 * kRounding};
    case Op::div: return {a / b / out, 1, 0, 3 * kRounding};
    case Op::prelu: return {a / out, a * b / out, 0, 3 * kRounding};
    case Op::squared_diff: {
      const double unit = std::sqrt(out);
      const double error = sum_error(unit);
      return {a / unit, -b / unit, error * (2 * std::sqrt(largest_steps) + error), 3 * kRounding};
    }
    default: return {a / out, b / out, 0, 2 * kRounding};
  }
}

// Far enough inside f32's range that no product with codes overflows or underflows.
bool is_moderate(double factor) { return std::abs(factor) > 0x1p-40 && std::abs(factor) < 0x1p40; }

}  // namespace

std::optional<Estimate> make_estimate(const Cell& cell, const Recipe& recipe) {
  const double largest_steps = reach(cell.out, recipe.out) + 1;
  const Formula f = formula(cell, recipe, largest_steps);
  // The last term covers the rounding of the guard's own sum, and of `safe_distance`.
  const double margin =
      f.absolute + (size_of(cell.a) == 1 ? f.relative * largest_steps : 0) + 0x1p-23;
  // Past this margin, most vectors would be repaired.
  if (!is_moderate(f.factor_a) || !is_moderate(f.factor_b) || margin > 0x1p-6) return std::nullopt;
  return Estimate{recipe, static_cast<float>(f.factor_a), static_cast<float>(f.factor_b),
                  static_cast<float>(f.relative), static_cast<float>(0.5 - margin)};
}

}  // namespace ew::cpu
