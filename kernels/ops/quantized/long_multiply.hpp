// 8-bit quantized add and sub as long multiplication in base 256, for instruction sets that
// multiply bytes into 16-bit sums in one instruction. The inputs are not widened, so each
// instruction covers twice as many lanes as in fixed_point.hpp. quantized/long_multiply.cpp works
// out the parameters.
#pragma once

#include "kernels/ops/quantized/f64.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op, class T>
struct LongMultiplyStep : VectorStep<T, T, T, T, true> {
  using Params = LongMultiplyParams;
  explicit LongMultiplyStep(const LongMultiplyParams& given) : params(given), quant(given.quant) {}

  // Returns the sum with 5 fraction bits. It also sets `guarded` to the high bits of the sum's
  // 13-bit fraction, which are all zero in a lane that is too near a tie.
  template <int side>
  Vec<s16> sum(Vec<s8> p, Vec<s8> q, Side<side> which, Vec<u16>& guarded) const {
    const auto add_digit = [&](Vec<s16> carry, LongMultiplyParams::Pair digit) {
      return add_products(add_products(carry, p, splat(digit.a), which), q, splat(digit.b), which);
    };
    const Vec<s16> low =
        add_products(mul_wide(p, splat(params.low.a), which), q, splat(params.low.b), which);
    const Vec<s16> middle =
        add_digit(add(splat(params.middle_bias), shift_right(low, 8)), params.middle);
    const Vec<s16> high =
        add_digit(add(splat(params.high_bias), shift_right(middle, 8)), params.high);
    guarded = bit_and(join_low_bytes(middle, high), splat(params.guard));
    return high;
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto centred = [](Vec<T> codes) {
      return as<s8>(OneOf<T, s8> ? codes : bit_xor(codes, splat(static_cast<T>(128))));
    };
    Vec<u16> guarded_left = splat<u16>(0);
    Vec<u16> guarded_right = guarded_left;
    const Vec<s16> left = sum(centred(a), centred(b), kLeft, guarded_left);
    const Vec<s16> right = sum(centred(a), centred(b), kRight, guarded_right);
    if (any(eq(min(guarded_left, guarded_right), splat<u16>(0)))) [[unlikely]]
      return compute_in_f64<op, T>(a, b, quant);
    return shift_and_narrow<T, 5>(left, right);
  }

  // This copy stays in registers as long as its address is not taken.
  const LongMultiplyParams params;
  const Quantizations& quant;
};

}  // namespace ew::cpu::EW_TARGET
