#pragma once

#include "kernels/ops/math/split_exponent.hpp"
#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

inline constexpr f32 kRootHalf = 0x1.6a09e6p-1F;

// (m 2^e)^y = 2^z, with z = y (e + log2 m) = n + r. z is up to 150 in size and its error goes
// straight into the result, so it is computed in f64, to 2^-37. Coefficients: coefficients.sollya.
inline Vec<f32> pow_of_parts(Vec<f32> m, Vec<f32> e, Vec<f32> y) {
  const auto exponent = [&](auto side) {
    const Vec<f64> wide = widen(m, side);
    const Vec<f64> s = div(sub(wide, splat(1.0)), add(wide, splat(1.0)));
    const Vec<f64> p = horner(mul(s, s), 0x1.71547652bee11p1, 0x1.ec709d12a711ap-1,
                              0x1.27778008c1bb3p-1, 0x1.a58d78ccb3589p-2, 0x1.5ce98af244ee2p-2);
    return clamp(mul(fma(s, p, widen(e, side)), widen(y, side)), -200.0, 200.0);
  };
  const Vec<f64> left = exponent(kLeft);
  const Vec<f64> right = exponent(kRight);
  const Vec<f32> n = narrow(round_even(left), round_even(right));
  const Vec<f32> r = narrow(sub(left, round_even(left)), sub(right, round_even(right)));
  return scale(horner(r, 1.0F, 0x1.62e43p-1F, 0x1.ebfbd8p-3F, 0x1.c6af76p-5F, 0x1.3b30ap-7F,
                      0x1.5f0b82p-10F, 0x1.3fa206p-13F),
               n);
}

// This form also takes negative and subnormal bases, and the special cases of C's Annex F.
[[gnu::noinline, gnu::flatten]] static inline Vec<f32> pow_full_range(Vec<f32> x, Vec<f32> y) {
  const Vec<f32> zero = splat(0.0F);
  const Vec<f32> one = splat(1.0F);
  const Vec<f32> infinity = splat(kInfinity);
  const Vec<f32> size = abs(x);
  Vec<f32> result = split_positive(size, kRootHalf,
                                   [&](Vec<f32> m, Vec<f32> e) { return pow_of_parts(m, e, y); });
  result = select(eq(size, zero), select(lt(y, zero), infinity, zero), result);
  result = select(eq(size, infinity), select(lt(y, zero), zero, infinity), result);
  result = select(eq(size, one), one, result);

  const auto whole = eq(round_even(y), y);
  const Vec<f32> half = mul(y, splat(0.5F));
  const auto odd = both(whole, ne(round_even(half), half));
  result = select(both(odd, lt(as<s32>(x), splat(0))), neg(result), result);
  const auto finite_negative = both(lt(x, zero), lt(size, infinity));
  result = select(finite_negative, select(whole, result, splat(kNaN)), result);

  result = select(either(ne(x, x), ne(y, y)), splat(kNaN), result);
  return select(either(eq(x, one), eq(y, zero)), one, result);
}

// x^y for every pair of f32, all in vector code. Worst error found, in the exhaustive suite's
// sample: 0.94 ULP, at (-0x1.33866ap-1, 172).
inline Vec<f32> pow(Vec<f32> x, Vec<f32> y) {
  const auto y_not_finite = le(splat<u32>(0x7F800000), as<u32>(abs(y)));
  if (any(either(not_positive_normal(x), y_not_finite))) [[unlikely]]
    return pow_full_range(x, y);
  return split_normal(x, kRootHalf, [&](Vec<f32> m, Vec<f32> e) { return pow_of_parts(m, e, y); });
}

struct Pow : OpDefaults {
  static constexpr bool kFloatsAreLong = true;

  template <class Stored>
  static Vec<f32> floats(Vec<f32> a, Vec<f32> b) {
    return pow(a, b);
  }
};

}  // namespace ew::cpu::EW_TARGET
