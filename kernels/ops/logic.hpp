// The ops that are bitwise on integers, and logical on bool.
#pragma once

#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

// Turns unsigned lanes into truth values.
template <class V>
V zero_or_one(V v) {
  return min(v, splat_as<V>(1));
}

struct Bitwise : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;
};

struct And : Bitwise {
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return bit_and(a, b);
  }
  static Vec<u8> booleans(Vec<u8> a, Vec<u8> b) { return zero_or_one(min(a, b)); }
};

struct Or : Bitwise {
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return bit_or(a, b);
  }
  static Vec<u8> booleans(Vec<u8> a, Vec<u8> b) { return zero_or_one(bit_or(a, b)); }
};

struct Xor : Bitwise {
  template <Overflow policy, class V>
  static V integers(V a, V b) {
    return bit_xor(a, b);
  }
  static Vec<u8> booleans(Vec<u8> a, Vec<u8> b) { return bit_xor(zero_or_one(a), zero_or_one(b)); }
};

struct Not : Bitwise {
  template <Overflow policy, class V>
  static V integers(V a) {
    return bit_xor(a, splat_as<V>(-1));
  }
  static Vec<u8> booleans(Vec<u8> a) { return sub_sat(splat<u8>(1), a); }
};

}  // namespace ew::cpu::EW_TARGET
