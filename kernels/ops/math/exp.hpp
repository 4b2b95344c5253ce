#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

// e^x for every f32, with no slow path. Worst error: TBD
//
// x = n ln 2 + r with |r| <= ln 2 / 2, and e^x = 2^n e^r. Coefficients: coefficients.sollya.
inline Vec<f32> exp(Vec<f32> x) {
  constexpr f32 kLog2E = 0x1.715476p0F;
  constexpr f32 kLn2High = 0x1.62e43p-1F;   // ln 2 rounded to f32,
  constexpr f32 kLn2Low = -0x1.05c61p-29F;  // and what that leaves.
  constexpr f32 kNoFraction = 0x1.8p23F;    // Adding this rounds to a whole number.

  x = clamp(x, -104.0F, 89.0F);  // These already give 0 and infinity.
  const Vec<f32> n = sub(fma(x, splat(kLog2E), splat(kNoFraction)), splat(kNoFraction));
  const Vec<f32> r = fma(n, splat(-kLn2Low), fma(n, splat(-kLn2High), x));
  return scale(
      horner(r, 1.0F, 0x1.fffff6p-1F, 0x1.fffdc4p-2F, 0x1.555a8p-3F, 0x1.573afep-5F, 0x1.0fa0ap-7F),
      n);
}

}  // namespace ew::cpu::EW_TARGET
