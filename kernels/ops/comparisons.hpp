// The comparison ops.
#pragma once

#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

// These masks are only stored, so unlike those of `eq` and `lt` they need not work with `select`.
template <class V>
auto equal_mask(V a, V b) {
  return eq(a, b);
}
template <class V>
auto not_equal_mask(V a, V b) {
  return ne(a, b);
}
template <class V>
auto less_mask(V a, V b) {
  return lt(a, b);
}
template <class V>
auto less_equal_mask(V a, V b) {
  return le(a, b);
}

#ifdef EW_HAS_SIGN_MASKS
// These overloads give the answer for integers in the top bit of each lane. Neoverse V2 makes only
// one predicate in a cycle, but four such vectors.
template <class V>
inline constexpr Unsigned<LaneOf<V>> kTopBit = kHighest<Unsigned<LaneOf<V>>> / 2 + 1;

template <Integers V>
auto equal_mask(V a, V b) {
  return sub_sat(splat(kTopBit<V>), as<Unsigned<LaneOf<V>>>(bit_xor(a, b)));
}
template <Integers V>
auto not_equal_mask(V a, V b) {
  using U = Unsigned<LaneOf<V>>;
  return add_sat(splat<U>(kTopBit<V> - 1), as<U>(bit_xor(a, b)));
}
template <Integers V>
auto less_mask(V a, V b) {
  return as<Unsigned<LaneOf<V>>>(half_difference(a, b));
}
template <Integers V>
auto less_equal_mask(V a, V b) {
  return bit_xor(less_mask(b, a), splat(kTopBit<V>));
}
#endif

struct Equal : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;

  template <class V>
  static auto compare(V a, V b) {
    return equal_mask(a, b);
  }
};

struct NotEqual : OpDefaults {
  static constexpr bool kWrapIgnoresSign = true;

  template <class V>
  static auto compare(V a, V b) {
    return not_equal_mask(a, b);
  }
};

struct Greater : OpDefaults {
  template <class V>
  static auto compare(V a, V b) {
    return less_mask(b, a);
  }
};

struct GreaterEqual : OpDefaults {
  template <class V>
  static auto compare(V a, V b) {
    return less_equal_mask(b, a);
  }
};

struct Less : OpDefaults {
  template <class V>
  static auto compare(V a, V b) {
    return less_mask(a, b);
  }
};

struct LessEqual : OpDefaults {
  template <class V>
  static auto compare(V a, V b) {
    return less_equal_mask(a, b);
  }
};

}  // namespace ew::cpu::EW_TARGET
