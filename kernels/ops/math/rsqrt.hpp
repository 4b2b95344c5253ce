#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

// 1 / sqrt(x) for every f32, with no slow path. Worst error: TBD
//
// With y the CPU's estimate and e = x y^2 - 1, the result is y (1 + e)^(-1/2). Its series needs as
// many terms as the estimate is rough.
inline Vec<f32> rsqrt(Vec<f32> x) {
  const Vec<f32> y = rsqrt_estimate(x);
  const Vec<f32> e = fma(mul(x, y), y, splat(-1.0F));
  const Vec<f32> series = kRsqrtEstimateBits >= 14 ? splat(-0.5F) : horner(e, -0.5F, 0.375F);
  // e is NaN for zeros, infinity, negatives and NaN, whose estimates are right already.
  return select(eq(e, e), fma(mul(y, e), series, y), y);
}

}  // namespace ew::cpu::EW_TARGET
