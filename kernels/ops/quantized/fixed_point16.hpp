// qsymm16 add, sub and mul in 32-bit fixed point. quantized/fixed_point16.cpp works out the
// parameters.
#pragma once

#include "kernels/ops/quantized/fixed_point.hpp"

namespace ew::cpu::EW_TARGET {

template <int side>
Vec<s32> fixed_point16_result(const FixedPoint16SumParams& params, Vec<s16> x, Vec<s16> y,
                              Side<side> which) {
  const Vec<s32> low = add_weighted(splat(0), x, params.low.a, y, params.low.b, which);
  return add_weighted(add(splat(params.bias), shift_right(low, 16)), x, params.high.a, y,
                      params.high.b, which);
}

template <int side>
Vec<s32> fixed_point16_result(const FixedPoint16MulParams& params, Vec<s16> x, Vec<s16> y,
                              Side<side> which) {
  return add(mul_fraction(mul_wide(x, y, which), params.fraction), splat(params.bias));
}

template <Op op, class SumOrMulParams>
struct FixedPoint16Step : VectorStep<s16, s16, s16, s16, true> {
  using Params = SumOrMulParams;
  explicit FixedPoint16Step(const Params& given) : params(given), quant(given.quant) {}

  Vec<s16> operator()(Vec<s16> a, Vec<s16> b) const {
    const Vec<s32> left = fixed_point16_result(params, a, b, kLeft);
    const Vec<s32> right = fixed_point16_result(params, a, b, kRight);
    const Vec<s16> codes =
        narrow<s16>(shift_right(left, params.shift), shift_right(right, params.shift));
    const Vec<s32> guard = splat(params.guard);
    if (any(eq(min(bit_and(left, guard), bit_and(right, guard)), splat(0)))) [[unlikely]]
      return compute_in_f64<op, s16>(a, b, quant);
    return codes;
  }

  const Params params;  // This copy stays in registers as long as its address is not taken.
  const Quantizations& quant;
};

// This step is for the scales of add and sub that make ties common. Its two candidates differ only
// in a lane that is near a tie and does not saturate.
struct ExactTies16Step : VectorStep<s16, s16, s16, s16, true> {
  using Params = FixedPoint16SumParams;
  explicit ExactTies16Step(const Params& given) : params(given) {}

  Vec<s16> operator()(Vec<s16> a, Vec<s16> b) const {
    const auto codes = [&](Vec<s32> left, Vec<s32> right) {
      return narrow<s16>(shift_right(left, params.shift), shift_right(right, params.shift));
    };
    const Vec<s32> left = fixed_point16_result(params, a, b, kLeft);
    const Vec<s32> right = fixed_point16_result(params, a, b, kRight);
    const Vec<s16> upper = codes(left, right);
    const Vec<s16> lower = codes(sub(left, splat(kWindow16)), sub(right, splat(kWindow16)));
    return select(rounds_down(params.ties, as<u16>(a), as<u16>(b), as<u16>(upper)), lower, upper);
  }

  const Params params;
};

}  // namespace ew::cpu::EW_TARGET
