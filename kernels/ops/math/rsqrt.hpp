#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

// 1 / sqrt(x) for every f32, with no slow path. The worst error depends on the CPU's estimate:
// 1.85 ULP at 0x1.0c024ep+0 on Arm, 1.04 ULP at 0x1.0bb7a4p-126 with AVX-512, and 1.00 ULP at
// 0x1.010ffep-126 with Intel's AVX2.
//
// With y the CPU's estimate and e = x y^2 - 1, the result is y (1 + e)^(-1/2). The series has as
// many terms as the estimate needs to serve for `T`, which is f32 or `Half`.
template <class T>
Vec<f32> rsqrt(Vec<f32> x) {
  constexpr int kBitsNeeded = OneOf<T, Half> ? 13 : 24;
  const Vec<f32> y = rsqrt_estimate(x);
  if constexpr (kRsqrtEstimateBits >= kBitsNeeded) return y;
  const Vec<f32> e = fma(mul(x, y), y, splat(-1.0F));
  const Vec<f32> series =
      2 * kRsqrtEstimateBits >= kBitsNeeded ? splat(-0.5F) : horner(e, -0.5F, 0.375F);
  // e is NaN for zeros, infinity, negatives and NaN, whose estimates are right already.
  return select(eq(e, e), fma(mul(y, e), series, y), y);
}

}  // namespace ew::cpu::EW_TARGET
