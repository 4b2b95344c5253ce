// qsymm16 add, sub and mul in 32-bit fixed point. quantized/wide.cpp makes the params.
#pragma once

#include "kernels/ops/quantized/recipe.hpp"

namespace ew::cpu::EW_TARGET {

template <int side>
Vec<s32> wide_sum(const WideSum& params, Vec<s16> x, Vec<s16> y, Side<side> which) {
  const Vec<s32> low = add_weighted(splat(0), x, params.low.a, y, params.low.b, which);
  return add_weighted(add(splat(params.bias), shift_right(low, 16)), x, params.high.a, y,
                      params.high.b, which);
}

template <int side>
Vec<s32> wide_sum(const WideProduct& params, Vec<s16> x, Vec<s16> y, Side<side> which) {
  return add(mul_fraction(mul_wide(x, y, which), params.fraction), splat(params.bias));
}

template <Op op>
struct ByWideFixedPoint : Step<s16, s16, s16, s16, true> {
  using Params = std::conditional_t<op == Op::mul, WideProduct, WideSum>;
  explicit ByWideFixedPoint(const Params& params) : local(params), recipe(params.recipe) {}

  Vec<s16> operator()(Vec<s16> a, Vec<s16> b) const {
    const Vec<s32> left = wide_sum(local, a, b, kLeft);
    const Vec<s32> right = wide_sum(local, a, b, kRight);
    const Vec<s16> codes =
        narrow<s16>(shift_right(left, local.shift), shift_right(right, local.shift));
    const Vec<s32> guard = splat(local.guard);
    if (any(eq(min(bit_and(left, guard), bit_and(right, guard)), splat(0)))) [[unlikely]]
      return follow_recipe<op, s16>(a, b, recipe);
    return codes;
  }

  const Params local;  // Kept in registers, as long as its address is not passed on.
  const Recipe& recipe;
};

}  // namespace ew::cpu::EW_TARGET
