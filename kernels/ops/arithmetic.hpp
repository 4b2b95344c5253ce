// The arithmetic ops, whose results are defined bit for bit.
//
// An f16 or a bf16 that is computed in f32 lanes is still correctly rounded. With p significand
// bits in either, f32 has at least 2p + 2, so the first rounding of a sum, product, quotient or
// square root cannot change the second.
#pragma once

#include "kernels/ops/integer_math.hpp"
#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

struct Neg : OpDefaults {
  static constexpr bool kFloatsAsBits = true;

  template <class Stored, class V>
  static V floats(V a) {
    return bit_xor(a, splat_as<V>(kHighest<LaneOf<V>> / 2 + 1));
  }
  template <Overflow policy, class V>
  static V integers(V a) {
    return policy == Overflow::wrap ? neg(a) : sub_sat(splat_as<V>(0), a);
  }
  static f64 table_entry(f64 x) { return -x; }
};

struct Abs : OpDefaults {
  static constexpr bool kFloatsAsBits = true;

  template <class Stored, class V>
  static V floats(V a) {
    return bit_and(a, splat_as<V>(kHighest<LaneOf<V>> / 2));
  }
  template <Overflow policy, class V>
  static V integers(V a) {
    using T = LaneOf<V>;
    if constexpr (policy == Overflow::wrap)
      return abs(a);
    else
      return as<T>(min(as<Unsigned<T>>(abs(a)), splat<Unsigned<T>>(kHighest<T>)));
  }
  static f64 table_entry(f64 x) { return __builtin_fabs(x); }
};

struct CopySign : OpDefaults {
  static constexpr bool kFloatsAsBits = true;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return bit_xor(Abs::floats<Stored>(bit_xor(a, b)), b);
  }
};

struct Round : OpDefaults {
  static constexpr bool kFloatsRound = false;

  template <class Stored, class V>
  static V floats(V a) {
    return round_even(a);
  }
  static f64 table_entry(f64 x) { return __builtin_nearbyint(x); }
};

struct Floor : OpDefaults {
  static constexpr bool kFloatsRound = false;

  template <class Stored, class V>
  static V floats(V a) {
    return round_down(a);
  }
  static f64 table_entry(f64 x) { return __builtin_floor(x); }
};

struct Ceil : OpDefaults {
  static constexpr bool kFloatsRound = false;

  template <class Stored, class V>
  static V floats(V a) {
    return round_up(a);
  }
  static f64 table_entry(f64 x) { return __builtin_ceil(x); }
};

struct Sqrt : OpDefaults {
  template <class Stored, class V>
  static V floats(V a) {
    return sqrt(a);
  }
  static f64 table_entry(f64 x) { return __builtin_sqrt(x); }
};

struct Square : OpDefaults {
  template <class Stored, class V>
  static V floats(V a) {
    return mul(a, a);
  }
  static f64 table_entry(f64 x) { return x * x; }
};

struct Reciprocal : OpDefaults {
  template <class Stored, class V>
  static V floats(V a) {
    return div(splat_as<V>(1), a);
  }
  static f64 table_entry(f64 x) { return 1 / x; }
};

struct Add : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return add(a, b);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return policy == Overflow::wrap ? add(a, b) : add_sat(a, b);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return add(x, y); }
};

struct Sub : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return sub(a, b);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return policy == Overflow::wrap ? sub(a, b) : sub_sat(a, b);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return sub(x, y); }
};

struct Mul : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return mul(a, b);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return policy == Overflow::wrap ? mul(a, b) : mul_sat(a, b);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return mul(x, y); }
  static Vec<f32> estimate(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32>, Vec<f32> bias) {
    return fma(mul(x, y), factor_a, bias);
  }
};

struct Div : OpDefaults {
  static constexpr bool kIntegersAreComputeBound = true;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return div(a, b);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    V quotient = ordinary_quotient(a, b);
    if constexpr (std::is_signed_v<LaneOf<V>>) {
      quotient = select(eq(b, splat_as<V>(-1)), Neg::integers<policy>(a), quotient);
    } else if constexpr (sizeof(LaneOf<V>) == 4) {
      quotient = select(eq(b, splat_as<V>(1)), a, quotient);
    }
    return select(eq(b, splat_as<V>(0)), splat_as<V>(0), quotient);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) {
    const Vec<f64> quotient = div(x, y);
    return select(eq(quotient, quotient), quotient, splat(0.0));
  }
  static Vec<f32> estimate(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32>, Vec<f32> bias) {
    const Vec<f32> zero = splat(0.0F);
    return fma(select(eq(x, zero), zero, div(x, y)), factor_a, bias);
  }
};

// The quantized forms of min and max can use the quick instructions, because a dequantized value is
// never NaN and quantizing loses the sign of a zero.
struct Min : OpDefaults {
  static constexpr bool kFloatsRound = false;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return min(a, b);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return min(a, b);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return quick_min(x, y); }
  static Vec<f32> estimate(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32> factor_b,
                           Vec<f32> bias) {
    return quick_min(fma(x, factor_a, bias), fma(y, factor_b, bias));
  }
};

struct Max : OpDefaults {
  static constexpr bool kFloatsRound = false;

  template <class Stored, class V>
  static V floats(V a, V b) {
    return max(a, b);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return max(a, b);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return quick_max(x, y); }
  static Vec<f32> estimate(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32> factor_b,
                           Vec<f32> bias) {
    return quick_max(fma(x, factor_a, bias), fma(y, factor_b, bias));
  }
};

struct SquaredDiff : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;

  template <class Stored, class V>
  static V floats(V a, V b) {
    const V difference = round_to<Stored>(sub(a, b));
    return mul(difference, difference);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return policy == Overflow::wrap ? mul(sub(a, b), sub(a, b)) : squared_diff_sat(a, b);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return floats<f64>(x, y); }
  static Vec<f32> estimate(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32> factor_b,
                           Vec<f32> bias) {
    const Vec<f32> root = fma(x, factor_a, mul(y, factor_b));
    return fma(root, root, bias);
  }
};

struct Prelu : OpDefaults {
  template <class Stored, class V>
  static V floats(V a, V b) {
    return select(lt(a, splat_as<V>(0)), mul(a, b), a);
  }
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return select(lt(a, splat_as<V>(0)), Mul::integers<policy>(a, b), a);
  }
  static Vec<f64> dequantized(Vec<f64> x, Vec<f64> y) { return floats<f64>(x, y); }
  static Vec<f32> estimate(Vec<f32> x, Vec<f32> y, Vec<f32> factor_a, Vec<f32> factor_b,
                           Vec<f32> bias) {
    return fma(x, select(lt(x, splat(0.0F)), mul(y, factor_b), factor_a), bias);
  }
};

}  // namespace ew::cpu::EW_TARGET
