#pragma once

#include "kernels/ops/math/exp_parts.hpp"

namespace ew::cpu::EW_TARGET {

// This is 1 - e^p(x), where p fits the logarithm of erfc. For f32 a polynomial takes over near 0.
// Coefficients: activations.sollya. Worst error: 1.02 ULP, at 0x1.e06886p-1.
struct Erf : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    const Vec<f32> size = quick_min(splat(4.0F), abs(x));
    if constexpr (ShortFloat<Stored>) {
      const Vec<f32> p =
          horner(size, -0x1.20d6eep0F, -0x1.473a64p-1F, -0x1.82dd48p-4F, 0x1.931884p-7F);
      return with_sign_of(abs(exp_plus<Stored>(mul(size, p), -1)), x);
    }
    const Vec<f32> log_erfc =
        horner(size, -0x1.12ac5ep-12F, -0x1.2099f8p0F, -0x1.4691b6p-1F, -0x1.a6fa4p-4F,
               0x1.660f76p-6F, -0x1.80bdf8p-9F, 0x1.807538p-13F);
    const Vec<f32> p = horner(mul(size, size), 0x1.06eba6p-3F, -0x1.8127p-2F, 0x1.ce1fd2p-4F,
                              -0x1.b6e418p-6F, 0x1.4979b2p-8F, -0x1.440b16p-11F);
    return with_sign_of(
        select(lt(size, splat(0.875F)), fma(size, p, size), neg(exp_plus<f32>(log_erfc, -1))), x);
  }
  static f64 table_entry(f64 x) { return __builtin_erf(x); }
};

}  // namespace ew::cpu::EW_TARGET
