// The activations that are made of straight lines, and so are defined bit for bit.
#pragma once

#include "kernels/ops/arithmetic.hpp"

namespace ew::cpu::EW_TARGET {

struct Relu : OpDefaults {
  static constexpr bool kFloatsAsBits = true;

  // Read as signed integers, the floats from -0 to -inf are the lowest values. The NaNs lie above.
  template <class Stored, class V>
  static V floats(V a) {
    using S = Signed<LaneOf<V>>;
    constexpr int kFractionBits = OneOf<Stored, f32> ? 23 : OneOf<Stored, BFloat> ? 7 : 10;
    return select(lt(splat<S>(-(1 << kFractionBits)), as<S>(a)), a, splat_as<V>(0));
  }
  template <Overflow policy, class V>
  static V integers(V a) {
    return max(a, splat_as<V>(0));
  }
  static f64 table_entry(f64 x) { return x < 0 ? 0 : x; }
};

// This is the op `clamp`, whose bounds are applied in the same way as a fused clamp's.
struct Identity : OpDefaults {
  static constexpr bool kFloatsRound = false;
  static constexpr bool kWrapIgnoresSign = true;

  template <class Stored, class V>
  static V floats(V a) {
    return a;
  }
  template <Overflow policy, class V>
  static V integers(V a) {
    return a;
  }
  static f64 table_entry(f64 x) { return x; }
};

struct LeakyRelu : Prelu {
  static f64 table_entry(f64 x, f64 alpha) { return x < 0 ? x * alpha : x; }
};

}  // namespace ew::cpu::EW_TARGET
