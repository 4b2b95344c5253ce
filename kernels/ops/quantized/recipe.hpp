// The definition of quantized arithmetic, step by step in f64 lanes. It repairs the vectors that
// a faster method cannot vouch for, and serves alone where the scales are extreme.
#pragma once

#include "kernels/ops/floats.hpp"

namespace ew::cpu::EW_TARGET {

inline Vec<f32> less_zero_point(Vec<s32> codes, s32 zero_point) {
  return to_float(sub(codes, splat(zero_point)));
}

inline Vec<f64> round_steps(Vec<f64> steps, Rounding rounding) {
  const Vec<f64> even = round_even(steps);
  if (rounding == Rounding::half_even) return even;
  const Vec<f64> half = splat(0.5);
  const Vec<f64> nudge =
      rounding == Rounding::half_up ? half : select(lt(steps, splat(0.0)), neg(half), half);
  return select(eq(abs(sub(steps, even)), half), add(steps, nudge), even);
}

template <Op op>
Vec<f64> real_op(Vec<f64> x, Vec<f64> y) {
  // Dequantized values are finite, and the sign of a zero is lost in quantizing.
  if constexpr (op == Op::min)
    return quick_min(x, y);
  else if constexpr (op == Op::max)
    return quick_max(x, y);
  else
    return float_op<op, f64>(x, y);
}

template <Op op>
Vec<s32> follow_recipe_in_s32(Vec<s32> a, Vec<s32> b, const Recipe& recipe) {
  const Vec<f32> x = less_zero_point(a, recipe.a.zero_point);
  const Vec<f32> y = less_zero_point(b, recipe.b.zero_point);
  const auto side = [&](auto which) {
    const Vec<f64> result = real_op<op>(mul(widen(x, which), splat<f64>(recipe.a.scale)),
                                        mul(widen(y, which), splat<f64>(recipe.b.scale)));
    Vec<f64> steps = div(result, splat<f64>(recipe.out.scale));
    if constexpr (op == Op::div) steps = select(eq(steps, steps), steps, splat(0.0));
    // Past every code, yet exact in f32.
    return round_steps(clamp(steps, -0x1p17, 0x1p17), recipe.rounding);
  };
  return add(truncate_to_int(narrow(side(kLeft), side(kRight))), splat(recipe.out.zero_point));
}

template <Op op, class T>
[[gnu::noinline, gnu::flatten]] static Vec<T> follow_recipe(Vec<T> a, Vec<T> b,
                                                            const Recipe& recipe) {
  return in_s32_lanes<T>(
      a, b, [&](Vec<s32> x, Vec<s32> y) { return follow_recipe_in_s32<op>(x, y, recipe); });
}

template <Op op, class T>
struct ByRecipe : Step<T, T, T, T, true> {
  using Params = Recipe;
  explicit ByRecipe(const Recipe& params) : recipe(params) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const { return follow_recipe<op, T>(a, b, recipe); }

  const Recipe& recipe;
};

}  // namespace ew::cpu::EW_TARGET
