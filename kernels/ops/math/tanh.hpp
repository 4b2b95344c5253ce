#pragma once

#include "kernels/ops/math/exp_parts.hpp"

namespace ew::cpu::EW_TARGET {

// For f32 this is -e / (e + 2), with e = e^-2|x| - 1. For f16 and bf16 it is seven terms of
// Lambert's continued fraction, which reach 1 at the limit. Worst error: 1.95 ULP, at
// 0x1.09e4c2p-1.
struct Tanh : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    if constexpr (ShortFloat<Stored>) {
      const Vec<f32> z = clamp(x, -4.97F, 4.97F);
      const Vec<f32> square = mul(z, z);
      return div(mul(z, horner(square, 135135, 17325, 378, 1)),
                 horner(square, 135135, 62370, 3150, 28));
    }
    const Vec<f32> z = negative_size(x, -10);
    const Vec<f32> biased = biased_exponent(add(z, z));
    const Vec<f32> power = power_of_two(biased);
    const Vec<f32> w = exp_fraction<f32>(add(z, z), biased);
    const Vec<f32> e = fma(power, w, sub(power, splat(1.0F)));
    return with_sign_of(abs(div(e, fma(power, w, add(power, splat(1.0F))))), x);
  }
  static f64 table_entry(f64 x) { return __builtin_tanh(x); }
};

}  // namespace ew::cpu::EW_TARGET
