// The smooth activations. Each is in vector code for every input, and keeps its relative error in
// the negative tail, down through the subnormals. Coefficients: activations.sollya.
#pragma once

#include "kernels/ops/math/exp_parts.hpp"

namespace ew::cpu::EW_TARGET {

// Returns x * sigmoid(y), where y has the sign of x, and e^-|y| = 2^n (1 + w). Where x is negative,
// `negative_x` is x, or a limit beyond which the result is -0.
inline Vec<f32> gate(Vec<f32> x, Vec<f32> negative_x, Vec<f32> w, Vec<f32> biased) {
  const auto negative = lt(x, splat(0.0F));
  const Vec<f32> one = splat(1.0F);
  const Vec<f32> quotient = div(select(negative, fma(negative_x, w, negative_x), x),
                                add(scale_down(add(w, one), biased), one));
  return select(negative, scale_down(quotient, biased), quotient);
}

// The fraction is scaled by 2^-32, so that its denominator does not overflow before the result is
// 0. Worst error: 2.44 ULP, at -0x1.0a47d2p+4.
struct Sigmoid : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    return div(splat(0x1p-32F), one_plus_exp_of_minus<Stored, -32>(clamp(x, -105, 20)));
  }
  static f64 table_entry(f64 x) { return 1 / (1 + __builtin_exp(-x)); }
};

// Mends the lanes in which e^-x would overflow, and no others.
template <class Stored>
[[gnu::noinline, gnu::flatten]] static Vec<f32> silu_with_far_tail(Vec<f32> x, Vec<f32> usual) {
  const Vec<f32> far = clamp(x, -110, -80);
  const Vec<f32> tail = div(mul(far, splat(0x1p-32F)), one_plus_exp_of_minus<Stored, -32>(far));
  return select(lt(x, splat(-80.0F)), tail, usual);
}

// Worst error: 2.40 ULP, at -0x1.0af0b8p+4.
struct Silu : OpDefaults {
  static constexpr bool kFloatsAreLong = true;

  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    // An f16 has no results in that tail.
    if constexpr (OneOf<Stored, Half>) x = quick_max(splat(-30.0F), x);
    const Vec<f32> usual = div(x, one_plus_exp_of_minus<Stored>(quick_min(splat(20.0F), x)));
    if (!OneOf<Stored, Half> && any(lt(x, splat(-80.0F)))) [[unlikely]]
      return silu_with_far_tail<Stored>(x, usual);
    return usual;
  }
  static f64 table_entry(f64 x) { return x / (1 + __builtin_exp(-x)); }
};

// This is x * sigmoid(x (linear + cubic x^2)). For f32 the bracket is held as a sum of two floats.
// Worst error: 2.94 ULP, at -0x1.5f88eap+1.
struct GeluTanh : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    // The high part is short enough that subtracting the bracket from it is exact.
    constexpr f32 kLinear = 0x1.9884p0F, kLinearLow = 0x1.4cf50ep-18F;
    constexpr f32 kCubic = 0x1.2444f2p-4F, kCubicLow = 0x1.49b16ap-29F;
    const Vec<f32> z = negative_size(x, -11.5F);
    const Vec<f32> square = mul(z, z);
    const Vec<f32> bracket = fma(square, splat(kCubic), splat(kLinear));
    const Vec<f32> biased = biased_exponent(mul(z, bracket));
    if constexpr (ShortFloat<Stored>)
      return gate(x, z, exp_fraction<Stored>(mul(z, bracket), biased), biased);
    Vec<f32> low = fma(square, splat(kCubic), sub(splat(kLinear), bracket));
    low =
        add(fma(fma(z, z, neg(square)), splat(kCubic), low), horner(square, kLinearLow, kCubicLow));
    return gate(x, z, exp_fraction_of_product(z, bracket, low, biased), biased);
  }
  static f64 table_entry(f64 x) {
    const f64 u = __builtin_sqrt(2 / 0x1.921fb54442d18p1) * (x + 0.044715 * x * x * x);
    return x / (1 + __builtin_exp(-2 * u));
  }
};

// gelu(x) = max(x, 0) - |x| 2^p(|x|). Beyond each type's limit, the last term rounds to zero.
template <class Stored>
Vec<f32> short_gelu(Vec<f32> x) {
  const Vec<f32> positive = quick_max(splat(-0.0F), x);
  if constexpr (OneOf<Stored, Half>) {
    const Vec<f32> size = quick_min(splat(5.75F), abs(x));
    const Vec<f32> p = horner(size, -0x1.000336p0F, -0x1.26805ap0F, -0x1.d7d448p-2F,
                              -0x1.a6aae4p-5F, 0x1.e16402p-8F, -0x1.4d8362p-11F, 0x1.9bc9d6p-16F);
    return fma(neg(size), short_exp2(p), positive);
  } else {
    const Vec<f32> size = quick_min(splat(14.0F), abs(x));
    const Vec<f32> p =
        horner(size, -0x1.00429cp0F, -0x1.24102ep0F, -0x1.e73faap-2F, -0x1.5fabeap-5F,
               0x1.4e54d4p-8F, -0x1.89b676p-12F, 0x1.000bdep-16F, -0x1.1790fap-22F);
    return fma(mul(size, short_exp2<32>(p)), splat(-0x1p-32F), positive);
  }
}

// gelu(x) = max(x, 0) + gelu(-|x|). With z = -|x| and t = z / (3.125 - 1.25 z), the last term is
// t (1 + p(t)) e^(-z^2 / 2), in which p is small. Worst error: 3.41 ULP, at -0x1.0dfe2p-4.
struct Gelu : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    if constexpr (ShortFloat<Stored>) return short_gelu<Stored>(x);
    const Vec<f32> z = negative_size(x, -14.5F);
    const Vec<f32> t = div(z, horner(z, 3.125F, -1.25F));
    const Vec<f32> p = horner(sub(splat(-0.375F), t), -0x1.50827p-4F, -0x1.680d94p0F, 0x1.03c052p0F,
                              0x1.092982p-2F, -0x1.89992p-1F, -0x1.36f748p-2F, 0x1.56a798p-1F,
                              0x1.3fc0b2p-1F, -0x1.b24946p-2F, -0x1.81121cp-1F);
    const Vec<f32> half = mul(z, splat(-0.5F));
    const Vec<f32> biased = biased_exponent(mul(z, half));
    const Vec<f32> w = exp_fraction_of_product(z, half, splat(0.0F), biased);
    const Vec<f32> factor = fma(t, p, t);
    const Vec<f32> tail = scale_down(with_minus_sign(fma(factor, w, factor)), biased);
    return add(tail, select(lt(x, splat(0.0F)), splat(-0.0F), x));
  }
  static f64 table_entry(f64 x) { return 0.5 * x * __builtin_erfc(-x / __builtin_sqrt(2)); }
};

// Worst error, with an alpha of 1: 0.95 ULP, at -0x1.8759a8p-2.
struct Elu : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x, Vec<f32> alpha) {
    return select(lt(x, splat(0.0F)), mul(alpha, exp_plus<Stored>(negative_size(x, -20), -1)), x);
  }
  static f64 table_entry(f64 x, f64 alpha) { return x < 0 ? alpha * __builtin_expm1(x) : x; }
};

// Worst error: 1.91 ULP, at 0x1.21bf2p-6.
struct Softplus : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    const Vec<f32> e = exp_of_negative<Stored>(negative_size(x, -120));
    const Vec<f32> p =
        ShortFloat<Stored>
            ? horner(e, -0x1.fdb898p-2F, 0x1.3ca566p-2F, -0x1.4a78aap-3F, 0x1.61204ep-5F)
            : horner(e, -0x1.ffffd2p-2F, 0x1.554ddap-2F, -0x1.ff2556p-3F, 0x1.935568p-3F,
                     -0x1.3a6736p-3F, 0x1.b53c48p-4F, -0x1.d7efa8p-5F, 0x1.4a9226p-6F,
                     -0x1.b22adep-9F);
    return add(quick_max(splat(0.0F), x), fma(mul(e, p), e, e));
  }
  static f64 table_entry(f64 x) {
    return (x < 0 ? 0 : x) + __builtin_log1p(__builtin_exp(-__builtin_fabs(x)));
  }
};

// Worst error: 2.49 ULP, at 0x1.fde802p-10.
struct HardSwish : OpDefaults {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    const Vec<f32> limited = quick_max(splat(-3.0F), x);
    const Vec<f32> ramp = mul(add(limited, splat(3.0F)), splat(0x1.555556p-3F));
    return mul(limited, quick_min(splat(1.0F), ramp));
  }
  static f64 table_entry(f64 x) { return x * (x < -3 ? 0 : x > 3 ? 6 : x + 3) / 6; }
};

}  // namespace ew::cpu::EW_TARGET
