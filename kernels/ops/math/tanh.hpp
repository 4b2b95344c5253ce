#pragma once

#include "kernels/ops/math/exp_parts.hpp"

namespace ew::cpu::EW_TARGET {

// For f32 this is a polynomial near 0, and 1 - 2 / (e^2x + 1) elsewhere.
// Coefficients: activations.sollya. Worst error: 1.20 ULP, at 0x1.409124p-1.
struct Tanh : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    const Vec<f32> size = quick_min(splat(10.0F), abs(x));
    if constexpr (ShortFloat<Stored>) {
      const Vec<f32> e = exp_plus<Stored>(add(size, size), -1);
      return with_sign_of(div(e, add(e, splat(2.0F))), x);
    }
    const Vec<f32> far = sub(splat(1.0F), div(splat(2.0F), exp_plus<f32>(add(size, size), 1)));
    const Vec<f32> square = mul(size, size);
    const Vec<f32> p = horner(square, -0x1.555532p-2F, 0x1.110704p-3F, -0x1.b838ap-5F,
                              0x1.5211c4p-6F, -0x1.758facp-8F);
    return with_sign_of(select(lt(size, splat(0.625F)), fma(mul(p, square), size, size), far), x);
  }
  static f64 table_entry(f64 x) { return __builtin_tanh(x); }
};

}  // namespace ew::cpu::EW_TARGET
