#pragma once

#include "kernels/ops/math/split_exponent.hpp"
#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

inline constexpr f32 kTwoThirds = 0x1.555556p-1F;

// log(m 2^e) = e ln 2 + r + r^2 p(r), where r = m - 1 is exact and within 1/3 of zero.
// Coefficients: coefficients.sollya.
inline constexpr auto kLogOfParts = [](Vec<f32> m, Vec<f32> e) {
  const Vec<f32> r = sub(m, splat(1.0F));
  const Vec<f32> p = horner(r, -0x1.ffffd6p-2F, 0x1.5554fcp-2F, -0x1.00144ep-2F, 0x1.99d398p-3F,
                            -0x1.5038e4p-3F, 0x1.1eaacap-3F, -0x1.3b0c36p-3F, 0x1.1f1bb8p-3F);
  return fma(e, splat(0x1.62e43p-1F), fma(mul(r, r), p, r));
};

[[gnu::noinline, gnu::flatten]] static inline Vec<f32> log_full_range(Vec<f32> x) {
  Vec<f32> result = select(lt(x, splat(kInfinity)), split_positive(x, kTwoThirds, kLogOfParts), x);
  result = select(lt(x, splat(0.0F)), splat(kNaN), result);
  return select(eq(x, splat(0.0F)), splat(-kInfinity), result);
}

// The natural logarithm of every f32. Worst error: 1.07 ULP, at 0x1.559adp+1.
inline Vec<f32> log(Vec<f32> x) {
  if (any(not_positive_normal(x))) [[unlikely]]
    return log_full_range(x);
  return split_normal(x, kTwoThirds, kLogOfParts);
}

struct Log : OpDefaults {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> a) {
    return log(a);
  }
  static f64 table_entry(f64 x) { return __builtin_log(x); }
};

}  // namespace ew::cpu::EW_TARGET
