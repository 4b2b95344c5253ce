// qsymm16 add and sub in 32-bit fixed point. quantized/wide_sum.cpp makes the params.
#pragma once

#include "kernels/ops/quantized/recipe.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op>
struct ByWideSum : Step<s16, s16, s16, s16, true> {
  using Params = WideSum;
  explicit ByWideSum(const WideSum& params) : local(params), recipe(params.recipe) {}

  template <int side>
  Vec<s32> sum(Vec<s16> x, Vec<s16> y, Side<side> which) const {
    const Vec<s32> low = add_weighted(splat(0), x, local.low.a, y, local.low.b, which);
    return add_weighted(add(splat(local.bias), shift_right(low, 16)), x, local.high.a, y,
                        local.high.b, which);
  }

  Vec<s16> operator()(Vec<s16> a, Vec<s16> b) const {
    const Vec<s32> left = sum(a, b, kLeft);
    const Vec<s32> right = sum(a, b, kRight);
    const Vec<s16> codes =
        narrow<s16>(shift_right(left, local.shift), shift_right(right, local.shift));
    const Vec<s32> guard = splat(local.guard);
    if (any(eq(min(bit_and(left, guard), bit_and(right, guard)), splat(0)))) [[unlikely]]
      return follow_recipe<op, s16>(a, b, recipe);
    return codes;
  }

  const WideSum local;  // Kept in registers, as long as its address is not passed on.
  const Recipe& recipe;
};

}  // namespace ew::cpu::EW_TARGET
