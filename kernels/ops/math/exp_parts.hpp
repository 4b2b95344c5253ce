// The exponential in the two parts from which the activations are made: e^z = 2^n (1 + w). Keeping
// w apart from the 1 saves a rounding. An f16 or a bf16 gets shorter forms.
// Coefficients: activations.sollya.
#pragma once

#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

// The functions below take n as `biased`, which is n plus this. The low bits of that f32 are n +
// 127.
inline constexpr f32 kExponentBias = 0x1.8p23F + 127;

inline Vec<f32> biased_exponent(Vec<f32> z) {
  return fma(z, splat(0x1.715476p0F), splat(kExponentBias));
}

// Returns 2^n, for n from -126 to 127.
inline Vec<f32> power_of_two(Vec<f32> biased) { return as<f32>(shift_left(as<s32>(biased), 23)); }

// Returns v * 2^n, for n from -190 to 0. It rounds only where the result is subnormal.
inline Vec<f32> scale_down(Vec<f32> v, Vec<f32> biased) {
  if constexpr (kHasScale) return scale(v, sub(biased, splat(kExponentBias)));
  return mul(mul(v, power_of_two(add(biased, splat(64.0F)))), splat(0x1p-64F));
}

// Returns w = e^r - 1, for |r| up to ln 2 / 2.
template <class Stored>
Vec<f32> expm1_near_zero(Vec<f32> r) {
  const Vec<f32> p = ShortFloat<Stored> ? horner(r, 0x1.00022ap-1F, 0x1.570982p-3F, 0x1.54e23ap-5F)
                                        : horner(r, 0x1.fffffep-2F, 0x1.5554bp-3F, 0x1.555716p-5F,
                                                 0x1.1227c8p-7F, 0x1.6b74ap-10F);
  return fma(mul(r, r), p, r);
}

// The first part of ln 2 is short enough that its product with n is exact.
inline constexpr f32 kShortLn2 = 0x1.62e4p-1F;
inline constexpr f32 kRestOfLn2 = 0x1.7f7d1cp-20F;

template <class Stored>
Vec<f32> exp_fraction(Vec<f32> z, Vec<f32> biased) {
  const Vec<f32> n = sub(biased, splat(kExponentBias));
  if constexpr (ShortFloat<Stored>)
    return expm1_near_zero<Stored>(fma(n, splat(-0x1.62e43p-1F), z));
  return expm1_near_zero<Stored>(fma(n, splat(-kRestOfLn2), fma(n, splat(-kShortLn2), z)));
}

// This form is for z = u * (v + v_low). It does not round that product, whose error would be up to
// 64 ULP of the exponential.
inline Vec<f32> exp_fraction_of_product(Vec<f32> u, Vec<f32> v, Vec<f32> v_low, Vec<f32> biased) {
  const Vec<f32> n = sub(biased, splat(kExponentBias));
  return expm1_near_zero<f32>(
      add(fma(u, v, mul(n, splat(-kShortLn2))), fma(u, v_low, mul(n, splat(-kRestOfLn2)))));
}

inline Vec<f32> with_minus_sign(Vec<f32> x) {
  return as<f32>(bit_or(as<s32>(x), splat(kLowest<s32>)));
}

// Returns -|x|, but no less than `least`. A NaN stays NaN.
inline Vec<f32> negative_size(Vec<f32> x, f32 least) {
  return quick_max(splat(least), with_minus_sign(x));
}

// Returns e^z, for z from -130 to 0.
template <class Stored>
Vec<f32> exp_of_negative(Vec<f32> z) {
  const Vec<f32> biased = biased_exponent(z);
  return scale_down(add(exp_fraction<Stored>(z, biased), splat(1.0F)), biased);
}

// Returns e^z + `addend`, for |z| up to 80. With an addend of -1 it keeps its precision near 0.
template <class Stored>
Vec<f32> exp_plus(Vec<f32> z, f32 addend) {
  const Vec<f32> biased = biased_exponent(z);
  const Vec<f32> power = power_of_two(biased);
  return fma(power, exp_fraction<Stored>(z, biased), add(power, splat(addend)));
}

// Returns 2^r to 13 bits, for |r| up to 1/2.
inline Vec<f32> short_exp2_near_zero(Vec<f32> r) {
  return horner(r, 1.0F, 0x1.62f5fap-1F, 0x1.f00c4cp-3F, 0x1.c2a254p-5F);
}

// Returns 2^(y + offset) to 13 bits, which serves f16 and bf16. The result must be a normal f32.
template <int offset = 0>
Vec<f32> short_exp2(Vec<f32> y) {
  const Vec<f32> biased = add(y, splat(kExponentBias + offset));
  const Vec<f32> r = sub(y, sub(biased, splat(kExponentBias + offset)));
  return mul(power_of_two(biased), short_exp2_near_zero(r));
}

// Returns (1 + e^-x) 2^offset. Its second term must be a normal f32.
template <class Stored, int offset = 0>
Vec<f32> one_plus_exp_of_minus(Vec<f32> x) {
  constexpr f32 kOne = __builtin_bit_cast(f32, (127 + offset) << 23);
  const Vec<f32> biased = fma(x, splat(-0x1.715476p0F), splat(kExponentBias + offset));
  const Vec<f32> minus_n = sub(splat(kExponentBias + offset), biased);
  const Vec<f32> power = power_of_two(biased);
  if constexpr (ShortFloat<Stored>) {
    const Vec<f32> r = fma(x, splat(-0x1.715476p0F), minus_n);
    return fma(power, short_exp2_near_zero(r), splat(kOne));
  }
  const Vec<f32> r = fma(minus_n, splat(kRestOfLn2), fma(minus_n, splat(kShortLn2), neg(x)));
  return fma(power, expm1_near_zero<f32>(r), add(power, splat(kOne)));
}

// The ops that are built on these are long chains of dependent instructions. An x86 core overlaps
// few such chains by itself, so there the loop is unrolled, and the compiler interleaves them.
struct LongFunction : OpDefaults {
#ifndef __x86_64__
  static constexpr bool kFloatsAreLong = true;
#endif
};

}  // namespace ew::cpu::EW_TARGET
