// Quantized arithmetic by an f32 estimate. A vector with a lane that is within the estimate's error
// of a rounding tie is recomputed in f64. An op's `estimate` takes the codes less their zero
// points, x and y, and returns the result in output steps plus `bias`. It must never give NaN, and
// only div may give an infinity. quantized/estimate.cpp works out each op's two factors and bounds
// its error, so change the two together.
#pragma once

#include "kernels/ops/quantized/fixed_point.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op>
concept HasEstimate = requires { &Arithmetic<op>::estimate; };

// This step is for qsymm16, whose zero points are always 0.
template <Op op>
struct Estimate16Step : VectorStep<s16, s16, s16, s16, true> {
  using Params = Estimate16Params;
  explicit Estimate16Step(const Estimate16Params& given) : params(given), quant(given.quant) {}

  Vec<s16> operator()(Vec<s16> a, Vec<s16> b) const {
    Vec<f32> worst = splat(0.0F);
    const Vec<s16> codes = in_s32_lanes<s16>(a, b, [&](Vec<s32> x, Vec<s32> y) {
      // Clamping makes a saturated lane a whole number, so that it is never taken for a tie.
      const Vec<f32> steps =
          clamp(Arithmetic<op>::estimate(to_float(x), to_float(y), splat(params.factor_a),
                                         splat(params.factor_b), splat(0.0F)),
                kLowest<s16>, kHighest<s16>);
      worst = quick_max(worst, fma(abs(steps), splat(params.relative_error),
                                   abs(subtract_nearest_integer(steps))));
      return round_to_int(steps);
    });
    if (any(le(splat(params.safe_distance), worst))) [[unlikely]]
      return compute_in_f64<op, s16>(a, b, quant);
    return codes;
  }

  // This copy stays in registers as long as its address is not taken.
  const Estimate16Params params;
  const Quantizations& quant;
};

// This step is for the 8-bit types, and makes the estimate a fixed-point sum. A sum that is too
// large for s32 either saturates or converts to -2^31, which the guard catches.
template <Op op, class T>
struct Estimate8Step : VectorStep<T, T, T, T, true> {
  using Params = Estimate8Params;
  explicit Estimate8Step(const Estimate8Params& given) : params(given), quant(given.quant) {}

  template <int side>
  Vec<s32> sum(Vec<s16> x, Vec<s16> y, Side<side> which) const {
    if constexpr (op == Op::mul) {
      return truncate_to_int(
          fma(to_float(mul_wide(x, y, which)), splat(params.factor_a), splat(params.bias)));
    } else {
      const Vec<f32> steps = Arithmetic<op>::estimate(
          to_float(widen(x, which)), to_float(widen(y, which)), splat(params.factor_a),
          splat(params.factor_b), splat(params.bias));
      // Division by zero is too common to recompute, so its infinities are clamped to limits that
      // lie far from any tie.
      return truncate_to_int(op == Op::div ? clamp(steps, -0x200.8p16F, 0x200.8p16F) : steps);
    }
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const Vec<s16> x0 = subtract_zero_point<T>(a, params.quant.a.zero_point, kLeft);
    const Vec<s16> x1 = subtract_zero_point<T>(a, params.quant.a.zero_point, kRight);
    const Vec<s16> y0 = subtract_zero_point<T>(b, params.quant.b.zero_point, kLeft);
    const Vec<s16> y1 = subtract_zero_point<T>(b, params.quant.b.zero_point, kRight);
    return round_or_recompute<op, T>({16, params.window}, sum(x0, y0, kLeft), sum(x0, y0, kRight),
                                     sum(x1, y1, kLeft), sum(x1, y1, kRight), a, b, quant);
  }

  const Estimate8Params params;
  const Quantizations& quant;
};

}  // namespace ew::cpu::EW_TARGET
