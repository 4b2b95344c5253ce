// Quantized arithmetic by estimate, guard and repair. quantized/estimate.cpp bounds the error of
// each formula here; change the two together.
#pragma once

#include "kernels/ops/quantized/recipe.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op>
Vec<f32> estimate_steps(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32> factor_b) {
  if constexpr (op == Op::add || op == Op::sub)
    return fma(x, factor_a, mul(y, factor_b));
  else if constexpr (op == Op::mul)
    return mul(mul(x, y), factor_a);
  else if constexpr (op == Op::min)
    return quick_min(mul(x, factor_a), mul(y, factor_b));
  else if constexpr (op == Op::max)
    return quick_max(mul(x, factor_a), mul(y, factor_b));
  else if constexpr (op == Op::prelu)
    return mul(x, select(lt(x, splat(0.0F)), mul(y, factor_b), factor_a));
  else if constexpr (op == Op::div)
    return select(eq(x, splat(0.0F)), x, div(mul(x, factor_a), y));
  else if constexpr (op == Op::squared_diff) {
    const Vec<f32> root = estimate_steps<Op::sub>(x, y, factor_a, factor_b);
    return mul(root, root);
  }
}

template <Op op, class T>
struct ByEstimate : Step<T, T, T, T, true> {
  using Params = Estimate;
  explicit ByEstimate(const Estimate& params) : local(params), recipe(params.recipe) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const s32 zero_point = local.recipe.out.zero_point;
    Vec<f32> worst = splat(0.0F);
    const Vec<T> codes = in_s32_lanes<T>(a, b, [&](Vec<s32> wide_a, Vec<s32> wide_b) {
      Vec<f32> steps = estimate_steps<op>(less_zero_point(wide_a, local.recipe.a.zero_point),
                                          less_zero_point(wide_b, local.recipe.b.zero_point),
                                          splat(local.factor_a), splat(local.factor_b));
      // Clamping makes a saturated lane whole, so that it never asks for repair.
      steps = clamp(steps, static_cast<f32>(kLowest<T> - zero_point),
                    static_cast<f32>(kHighest<T> - zero_point));
      Vec<f32> distance = less_nearest_integer(steps);
      if constexpr (sizeof(T) > 1)
        distance = fma(abs(steps), splat(local.relative_error), abs(distance));
      worst = larger_size(worst, distance);
      return add(round_to_int(steps), splat(zero_point));
    });
    if (any(le(splat(local.safe_distance), worst))) [[unlikely]]
      return follow_recipe<op, T>(a, b, recipe);
    return codes;
  }

  const Estimate local;  // Kept in registers, as long as its address is not passed on.
  const Recipe& recipe;
};

}  // namespace ew::cpu::EW_TARGET
