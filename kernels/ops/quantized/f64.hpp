// Quantized arithmetic exactly as it is defined: dequantize, apply the op and quantize, in f64
// lanes. The faster methods call this to recompute a vector that is too near a rounding tie. It is
// also a method of its own, for scales that no faster method can take.
#pragma once

#include "kernels/loop/loop.hpp"
#include "kernels/ops/op_list.hpp"
#include "kernels/ops/quantized/zero_point.hpp"
#include "kernels/quantized/params.hpp"

namespace ew::cpu::EW_TARGET {

inline Vec<f64> round_steps(Vec<f64> steps, Rounding rounding) {
  const Vec<f64> even = round_even(steps);
  if (rounding == Rounding::half_even) return even;
  const Vec<f64> half = splat(0.5);
  const Vec<f64> offset =
      rounding == Rounding::half_up ? half : select(lt(steps, splat(0.0)), neg(half), half);
  return select(eq(abs(sub(steps, even)), half), add(steps, offset), even);
}

// Returns the output's codes, not yet saturated, for the real results that `result(side)` gives.
template <class RealResult>
Vec<s32> quantize_in_f64(const Quantizations& quant, RealResult result) {
  const auto side = [&](auto which) {
    const Vec<f64> steps = div(result(which), splat<f64>(quant.out.scale));
    // These limits lie beyond every code, and are still exact in f32.
    return round_steps(clamp(steps, -0x1p17, 0x1p17), quant.rounding);
  };
  return add(truncate_to_int(narrow(side(kLeft), side(kRight))), splat(quant.out.zero_point));
}

template <Op op>
Vec<s32> compute_s32_lanes_in_f64(Vec<s32> a, Vec<s32> b, const Quantizations& quant) {
  const Vec<f32> x = subtract_zero_point(a, quant.a.zero_point);
  const Vec<f32> y = subtract_zero_point(b, quant.b.zero_point);
  return quantize_in_f64(quant, [&](auto which) {
    return Arithmetic<op>::dequantized(mul(widen(x, which), splat<f64>(quant.a.scale)),
                                       mul(widen(y, which), splat<f64>(quant.b.scale)));
  });
}

template <Op op, class T>
[[gnu::noinline, gnu::flatten]] static Vec<T> compute_in_f64(Vec<T> a, Vec<T> b,
                                                             const Quantizations& quant) {
  return in_s32_lanes<T>(
      a, b, [&](Vec<s32> x, Vec<s32> y) { return compute_s32_lanes_in_f64<op>(x, y, quant); });
}

template <Op op, class T>
struct F64Step : VectorStep<T, T, T, T, true> {
  using Params = Quantizations;
  static constexpr bool kScalar = kIsNeon32;
  explicit F64Step(const Quantizations& given) : quant(given) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const { return compute_in_f64<op, T>(a, b, quant); }

  const Quantizations& quant;
};

}  // namespace ew::cpu::EW_TARGET
