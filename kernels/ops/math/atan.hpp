#pragma once

#include "kernels/ops/math/exp_parts.hpp"

namespace ew::cpu::EW_TARGET {

// This is a polynomial up to 1, and pi / 2 - atan(1 / x) beyond.
// Coefficients: activations.sollya. Worst error: 1.21 ULP, at 0x1.02e952p+0.
struct Atan : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    const Vec<f32> size = abs(x);
    const auto beyond = lt(splat(1.0F), size);
    const Vec<f32> z = select(beyond, div(splat(1.0F), size), size);
    const Vec<f32> square = mul(z, z);
    const Vec<f32> p =
        ShortFloat<Stored>
            ? horner(square, -0x1.541a14p-2F, 0x1.7e9874p-3F, -0x1.816ce6p-4F, 0x1.96fbc8p-6F)
            : horner(square, -0x1.55553ep-2F, 0x1.9991ecp-3F, -0x1.24211ap-3F, 0x1.c0946cp-4F,
                     -0x1.5825f2p-4F, 0x1.da9c2ep-5F, -0x1.fe7d24p-6F, 0x1.6551e2p-7F,
                     -0x1.d5a1aap-10F);
    const Vec<f32> bend = mul(p, square);
    // The low part of pi / 2 is added to the small term, where it is not lost.
    const Vec<f32> far = sub(splat(0x1.921fb6p0F), add(z, fma(bend, z, splat(0x1.777a5cp-25F))));
    return with_sign_of(select(beyond, far, fma(bend, z, z)), x);
  }
  static f64 table_entry(f64 x) { return __builtin_atan(x); }
};

}  // namespace ew::cpu::EW_TARGET
