#pragma once

#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

// The number of correct bits that a result of type `T` needs.
template <class T>
inline constexpr int kRsqrtBits = ShortFloat<T> ? 13 : 24;

inline Vec<f32> rsqrt_residual(Vec<f32> x, Vec<f32> y) { return fma(mul(x, y), y, splat(-1.0F)); }

// Returns y (1 + e)^(-1/2), by as many terms of its series as the CPU's estimate y needs.
template <class T>
Vec<f32> refine_rsqrt(Vec<f32> y, Vec<f32> e) {
  const Vec<f32> series =
      2 * kRsqrtEstimateBits >= kRsqrtBits<T> ? splat(-0.5F) : horner(e, -0.5F, 0.375F);
  return fma(mul(y, e), series, y);
}

// 1 / sqrt(x) for every f32. The worst error depends on the CPU's estimate: 1.85 ULP at
// 0x1.0c024ep+0 on Arm, 1.04 ULP at 0x1.0bb7a4p-126 with AVX-512, and 1.00 ULP at 0x1.010ffep-126
// with Intel's AVX2.
template <class T>
Vec<f32> rsqrt(Vec<f32> x) {
  Vec<f32> y = rsqrt_estimate(x);
  if constexpr (kRsqrtEstimateBits >= kRsqrtBits<T>) return y;
#ifdef EW_RSQRT_FLUSHES_SUBNORMALS
  if constexpr (!OneOf<T, Half>) {
    if (const Vec<f32> e = rsqrt_residual(x, y); all_below_two(e)) [[likely]]
      return refine_rsqrt<T>(y, e);
    const Vec<f32> root = select(lt(x, splat(0x1p-126F)), splat(0x1p12F), splat(1.0F));
    y = mul(root, rsqrt_estimate(mul(x, mul(root, root))));
  }
#endif
  // The residual is NaN for zeros, infinity, negatives and NaN. Their estimates are right already
  // and, being zero, infinite or NaN, stay so with a residual of -1.
  return refine_rsqrt<T>(y, max_number(rsqrt_residual(x, y), splat(-1.0F)));
}

struct Rsqrt : OpDefaults {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> a) {
    return rsqrt<Stored>(a);
  }
  static f64 table_entry(f64 x) { return 1 / __builtin_sqrt(x); }
};

}  // namespace ew::cpu::EW_TARGET
