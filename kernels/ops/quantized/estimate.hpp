// Quantized arithmetic by estimate, guard and repair. quantized/estimate.cpp bounds the error of
// each formula here; change the two together.
#pragma once

#include "kernels/ops/quantized/fixed_point.hpp"

namespace ew::cpu::EW_TARGET {

// The result in output steps, plus `bias`. Only div can give an infinity, and none a NaN.
template <Op op>
Vec<f32> estimate_steps(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32> factor_b,
                        Vec<f32> bias) {
  const Vec<f32> zero = splat(0.0F);
  if constexpr (op == Op::mul)
    return fma(mul(x, y), factor_a, bias);
  else if constexpr (op == Op::min)
    return quick_min(fma(x, factor_a, bias), fma(y, factor_b, bias));
  else if constexpr (op == Op::max)
    return quick_max(fma(x, factor_a, bias), fma(y, factor_b, bias));
  else if constexpr (op == Op::prelu)
    return fma(x, select(lt(x, zero), mul(y, factor_b), factor_a), bias);
  else if constexpr (op == Op::div)
    return fma(select(eq(x, zero), zero, div(x, y)), factor_a, bias);
  else if constexpr (op == Op::squared_diff) {
    const Vec<f32> root = fma(x, factor_a, mul(y, factor_b));
    return fma(root, root, bias);
  }
}

// qsymm16, whose zero points are 0.
template <Op op>
struct ByEstimate : Step<s16, s16, s16, s16, true> {
  using Params = Estimate;
  explicit ByEstimate(const Estimate& params) : local(params), recipe(params.recipe) {}

  Vec<s16> operator()(Vec<s16> a, Vec<s16> b) const {
    Vec<f32> worst = splat(0.0F);
    const Vec<s16> codes = in_s32_lanes<s16>(a, b, [&](Vec<s32> x, Vec<s32> y) {
      // Clamping makes a saturated lane whole, so that it never asks for repair.
      const Vec<f32> steps =
          clamp(estimate_steps<op>(to_float(x), to_float(y), splat(local.factor_a),
                                   splat(local.factor_b), splat(0.0F)),
                kLowest<s16>, kHighest<s16>);
      worst = quick_max(
          worst, fma(abs(steps), splat(local.relative_error), abs(less_nearest_integer(steps))));
      return round_to_int(steps);
    });
    if (any(le(splat(local.safe_distance), worst))) [[unlikely]]
      return follow_recipe<op, s16>(a, b, recipe);
    return codes;
  }

  const Estimate local;  // Kept in registers, as long as its address is not passed on.
  const Recipe& recipe;
};

// 8-bit types. A sum too large for s32 either saturates or converts to -2^31, which the guard
// stops.
template <Op op, class T>
struct ByScaledEstimate : Step<T, T, T, T, true> {
  using Params = ScaledEstimate;
  explicit ByScaledEstimate(const ScaledEstimate& params) : local(params), recipe(params.recipe) {}

  template <int side>
  Vec<s32> sum(Vec<u16> u, Vec<u16> v, Side<side> which) const {
    const Vec<s16> x =
        sub(as<s16>(u), splat(static_cast<s16>(local.recipe.a.zero_point - kLowest<T>)));
    const Vec<s16> y =
        sub(as<s16>(v), splat(static_cast<s16>(local.recipe.b.zero_point - kLowest<T>)));
    if constexpr (op == Op::mul) {
      return truncate_to_int(
          fma(to_float(mul_wide(x, y, which)), splat(local.factor_a), splat(local.bias)));
    } else {
      const Vec<f32> steps =
          estimate_steps<op>(to_float(widen(x, which)), to_float(widen(y, which)),
                             splat(local.factor_a), splat(local.factor_b), splat(local.bias));
      // Division by zero is too common to repair. These limits lie midway between whole numbers.
      return truncate_to_int(op == Op::div ? clamp(steps, -0x200.8p16F, 0x200.8p16F) : steps);
    }
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      return round_or_repair<op, T>({16, local.window}, sum(u0, v0, kLeft), sum(u0, v0, kRight),
                                    sum(u1, v1, kLeft), sum(u1, v1, kRight), a, b, recipe);
    });
  }

  const ScaledEstimate local;
  const Recipe& recipe;
};

}  // namespace ew::cpu::EW_TARGET
