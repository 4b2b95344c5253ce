// The factors and the error bound of each op's `estimate`, which ops/quantized/estimate.hpp runs.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

// The relative error of one f32 rounding, with 1% to spare for products of errors and for the
// roundings of the f64 definition itself.
constexpr double kRounding = 1.01 * 0x1p-24;

// The two factors of an estimate, and its error. Before its last rounding, the estimate is within
// absolute + relative * |estimate| of the result in output steps as the definition gives it.
struct Formula {
  double factor_a, factor_b;
  double absolute, relative;
  bool squares_factors = false;  // Whether the estimate grows as the square of its factors.
};

// A result of more output steps than this saturates, however wrong its estimate is.
double largest_steps(const Cell& cell, const Quantizations& quant) {
  return largest_offset(cell.out, quant.out) + 1;
}

Formula squared_diff_formula(const Cell& cell, const Quantizations& quant) {
  const double a = quant.a.scale;
  const double b = quant.b.scale;
  const double unit = std::sqrt(double{quant.out.scale});
  // x * factor_a has the rounding error of its factor. y * factor_b is also rounded itself.
  const double error =
      kRounding *
      (largest_offset(cell.a(), quant.a) * a + 2 * largest_offset(cell.b(), quant.b) * b) / unit;
  // Squaring multiplies that error by twice the root, which is at most r + root^2 / r for any r.
  // The guard of the 8-bit types assumes the largest root, and that of qsymm16 uses each lane's
  // own.
  const double r = std::sqrt(largest_steps(cell, quant)) / (size_of(cell.a()) == 1 ? 1 : 3);
  return {a / unit, -b / unit, error * (r + error), 2 * kRounding + 1.01 * error / r, true};
}

// An op that has no bound here does not use its estimate, and is computed in f64.
std::optional<Formula> formula(const Cell& cell, const Quantizations& quant) {
  const double a = quant.a.scale;
  const double b = quant.b.scale;
  const double out = quant.out.scale;
  if (cell.op == Op::mul) {
    // The product of two 8-bit codes is exact in f32, which saves one rounding.
    return Formula{a * b / out, 1, 0, size_of(cell.a()) == 1 ? kRounding : 2 * kRounding};
  }
  if (cell.op == Op::div) return Formula{a / b / out, 1, 0, 2 * kRounding};
  if (cell.op == Op::prelu) return Formula{a / out, a * b / out, 0, 2 * kRounding};
  if (cell.op == Op::squared_diff) return squared_diff_formula(cell, quant);
  if (is_min_or_max(cell.op)) return Formula{a / out, b / out, 0, kRounding};
  return std::nullopt;
}

// The factors must lie so far inside f32's range that no product with codes overflows or
// underflows. The error must be so small that most vectors do not have to be recomputed.
bool is_usable(const Formula& f, double steps) {
  const auto moderate = [](double factor) {
    return std::abs(factor) > 0x1p-40 && std::abs(factor) < 0x1p40;
  };
  return moderate(f.factor_a) && moderate(f.factor_b) && f.absolute + f.relative * steps < 0x1p-5;
}

// Whether 8-bit products are so often near a tie that nearly every vector would be recomputed. The
// estimate would then be wasted.
bool products_often_tie(const Cell& cell, const Quantizations& quant, double factor) {
  const std::int64_t lowest = info(cell.a()).min;
  return share_of_pairs([&](std::int64_t u, std::int64_t v) {
           const std::int64_t product =
               (lowest + u - quant.a.zero_point) * (lowest + v - quant.b.zero_point);
           const double steps = std::min(std::abs(static_cast<double>(product) * factor), 0x1p15);
           return std::abs(steps - static_cast<int>(steps) - 0.5) < 0x1p-13;
         }) > 0.04;
}

}  // namespace

std::optional<Estimate16Params> make_estimate16(const Cell& cell, const Quantizations& quant) {
  const std::optional<Formula> f = formula(cell, quant);
  if (!f || !is_usable(*f, largest_steps(cell, quant))) return std::nullopt;
  // The last term covers the rounding of the guard's own sum, and of `safe_distance`.
  return Estimate16Params{quant, static_cast<float>(f->factor_a), static_cast<float>(f->factor_b),
                          static_cast<float>(f->relative + kRounding),
                          static_cast<float>(0.5 - f->absolute - 0x1p-23)};
}

std::optional<Estimate8Params> make_estimate8(const Cell& cell, const Quantizations& quant) {
  const std::optional<Formula> f = formula(cell, quant);
  if (!f || !is_usable(*f, largest_steps(cell, quant))) return std::nullopt;
  if (cell.op == Op::mul && products_often_tie(cell, quant, f->factor_a)) return std::nullopt;
  // A sum that does not saturate is below 2^24, where every integer is an f32. So its last rounding
  // and its truncation move it by at most 1 in all.
  const auto error = static_cast<std::int32_t>(
      std::ceil(0x1p16 * (f->absolute + f->relative * largest_steps(cell, quant)) + 1));
  const double scale = f->squares_factors ? 0x1p8 : 0x1p16;
  return Estimate8Params{
      quant, static_cast<float>(f->factor_a * scale), static_cast<float>(f->factor_b * scale),
      static_cast<float>(0x1p16 * (quant.out.zero_point + 0.5) + error), window_for(error)};
}

}  // namespace ew::cpu
