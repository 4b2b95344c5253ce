// The factors and error bounds of the formulas in ops/quantized/estimate.hpp.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

// The relative error of one f32 rounding, with 1% to spare for products of errors and for the
// roundings of the f64 recipe itself.
constexpr double kRounding = 1.01 * 0x1p-24;

// Before its last rounding, the estimate is within absolute + relative * |estimate| of the
// recipe's steps.
struct Formula {
  double factor_a, factor_b;
  double absolute, relative;
};

// Beyond this, a result saturates however wrong its estimate is.
double largest_steps(const Cell& cell, const Recipe& recipe) {
  return reach(cell.out, recipe.out) + 1;
}

Formula formula(const Cell& cell, const Recipe& recipe) {
  const double a = recipe.a.scale;
  const double b = recipe.b.scale;
  const double out = recipe.out.scale;
  switch (cell.op) {
      // The product of two 8-bit codes is exact.
    case Op::mul: return {a * b / out, 1, 0, size_of(cell.a()) == 1 ? kRounding : 2 * kRounding};
    case Op::div: return {a / b / out, 1, 0, 2 * kRounding};
    case Op::prelu: return {a / out, a * b / out, 0, 2 * kRounding};
    case Op::squared_diff: {
      const double unit = std::sqrt(out);
      // x * factor_a carries its factor's rounding; y * factor_b that, and its own.
      const double error =
          kRounding * (reach(cell.a(), recipe.a) * a + 2 * reach(cell.b(), recipe.b) * b) / unit;
      // Squaring multiplies that by twice the root, which is at most r + root^2 / r for any r. The
      // guard of 8-bit types takes the largest root, and that of qsymm16 each lane's own.
      const double r = std::sqrt(largest_steps(cell, recipe)) / (size_of(cell.a()) == 1 ? 1 : 3);
      return {a / unit, -b / unit, error * (r + error), 2 * kRounding + 1.01 * error / r};
    }
    default: return {a / out, b / out, 0, kRounding};
  }
}

// The factors must be so far inside f32's range that no product with codes overflows or
// underflows, and the error so small that most vectors need no repair.
bool is_usable(const Formula& f, double steps) {
  const auto moderate = [](double factor) {
    return std::abs(factor) > 0x1p-40 && std::abs(factor) < 0x1p40;
  };
  return moderate(f.factor_a) && moderate(f.factor_b) && f.absolute + f.relative * steps < 0x1p-5;
}

// Whether nearly every vector of 8-bit products would be repaired, which makes the estimate a
// waste.
bool products_often_tie(const Cell& cell, const Recipe& recipe, double factor) {
  const std::int64_t lowest = info(cell.a()).min;
  return share_of_pairs([&](std::int64_t u, std::int64_t v) {
           const std::int64_t product =
               (lowest + u - recipe.a.zero_point) * (lowest + v - recipe.b.zero_point);
           const double steps = std::min(std::abs(static_cast<double>(product) * factor), 0x1p15);
           return std::abs(steps - static_cast<int>(steps) - 0.5) < 0x1p-13;
         }) > 0.04;
}

}  // namespace

std::optional<Estimate> make_estimate(const Cell& cell, const Recipe& recipe) {
  const Formula f = formula(cell, recipe);
  if (!is_usable(f, largest_steps(cell, recipe))) return std::nullopt;
  // The last term covers the rounding of the guard's own sum, and of `safe_distance`.
  return Estimate{recipe, static_cast<float>(f.factor_a), static_cast<float>(f.factor_b),
                  static_cast<float>(f.relative + kRounding),
                  static_cast<float>(0.5 - f.absolute - 0x1p-23)};
}

std::optional<ScaledEstimate> make_scaled_estimate(const Cell& cell, const Recipe& recipe) {
  const Formula f = formula(cell, recipe);
  if (!is_usable(f, largest_steps(cell, recipe))) return std::nullopt;
  if (cell.op == Op::mul && products_often_tie(cell, recipe, f.factor_a)) return std::nullopt;
  // A sum that does not saturate is below 2^24, where every integer is an f32. So its last rounding
  // and its truncation move it by at most 1 in all.
  const auto error = static_cast<std::int32_t>(
      std::ceil(0x1p16 * (f.absolute + f.relative * largest_steps(cell, recipe)) + 1));
  const double scale = cell.op == Op::squared_diff ? 0x1p8 : 0x1p16;
  return ScaledEstimate{
      recipe, static_cast<float>(f.factor_a * scale), static_cast<float>(f.factor_b * scale),
      static_cast<float>(0x1p16 * (recipe.out.zero_point + 0.5) + error), window_for(error)};
}

}  // namespace ew::cpu
