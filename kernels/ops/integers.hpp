// Ops on integers.
#pragma once

#include "kernels/ops/loop.hpp"

namespace ew::cpu::EW_TARGET {

template <class V>
V mul_sat(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) < 4) {
    return narrow<T>(mul_wide(a, b, kLeft), mul_wide(a, b, kRight));
  } else if constexpr (std::is_signed_v<T>) {
    const V low = mul(a, b);
    const V high = mul_high(a, b);
    return select(eq(high, shift_right(low, 31)), low, limit_by_sign(high));
  } else {
    return select(eq(mul_high(a, b), like<V>(0)), mul(a, b), splat(kHighest<T>));
  }
}

template <class V>
V squared_diff_sat(V a, V b) {
  using T = LaneOf<V>;
  using U = Unsigned<T>;
  constexpr U kLargestRoot = [] {
    u64 root = 0;
    for (u64 bit = 1U << 15U; bit != 0; bit /= 2) {
      if ((root + bit) * (root + bit) <= kHighest<T>) root += bit;
    }
    return static_cast<U>(root);
  }();
  const Vec<U> distance = as<U>(sub(max(a, b), min(a, b)));
  return select(le(distance, splat(kLargestRoot)), as<T>(mul(distance, distance)),
                splat(kHighest<T>));
}

// Right except where b is 0, or is the one divisor whose quotients may not fit s32 or the type:
// -1 for signed types and 1 for u32.
template <class V>
V ordinary_quotient(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) == 4) {
    return div(a, b);
  } else {
    // A quotient that is not whole is at least 2^-16 of itself from a whole number, which is far
    // more than f32's rounding moves it.
    return in_s32_lanes<T>(a, b, [](Vec<s32> x, Vec<s32> y) {
      return truncate_to_int(div(to_float(x), to_float(y)));
    });
  }
}

template <Op op, Overflow policy, class V>
V integer_op(V a) {
  constexpr bool kWrap = policy == Overflow::wrap;
  if constexpr (op == Op::neg)
    return kWrap ? neg(a) : sub_sat(like<V>(0), a);
  else if constexpr (op == Op::abs && kWrap)
    return abs(a);
  else if constexpr (op == Op::abs) {
    using U = Unsigned<LaneOf<V>>;
    return as<LaneOf<V>>(min(as<U>(abs(a)), splat<U>(kHighest<LaneOf<V>>)));
  }
}

template <Overflow policy, class V>
V integer_div(V a, V b) {
  V quotient = ordinary_quotient(a, b);
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    quotient = select(eq(b, like<V>(-1)), integer_op<Op::neg, policy>(a), quotient);
  } else if constexpr (sizeof(LaneOf<V>) == 4) {
    quotient = select(eq(b, like<V>(1)), a, quotient);
  }
  return select(eq(b, like<V>(0)), like<V>(0), quotient);
}

template <Op op, Overflow policy, class V>
V integer_op(V a, V b) {
  constexpr bool kWrap = policy == Overflow::wrap;
  if constexpr (op == Op::add)
    return kWrap ? add(a, b) : add_sat(a, b);
  else if constexpr (op == Op::sub)
    return kWrap ? sub(a, b) : sub_sat(a, b);
  else if constexpr (op == Op::mul)
    return kWrap ? mul(a, b) : mul_sat(a, b);
  else if constexpr (op == Op::div)
    return integer_div<policy>(a, b);
  else if constexpr (op == Op::min)
    return min(a, b);
  else if constexpr (op == Op::max)
    return max(a, b);
  else if constexpr (op == Op::squared_diff)
    return kWrap ? mul(sub(a, b), sub(a, b)) : squared_diff_sat(a, b);
  else if constexpr (op == Op::prelu)
    return select(lt(a, like<V>(0)), integer_op<Op::mul, policy>(a, b), a);
}

// A widening cell loads u8 into s16 lanes, where it is exact, and is then the s16 op.
template <Op op, Overflow policy, class A, class B, class Out>
struct IntegerBinary : Step<Out, A, B, Out, op == Op::div> {
  Vec<Out> operator()(Vec<Out> a, Vec<Out> b) const { return integer_op<op, policy>(a, b); }
};

template <Op op, Overflow policy, class T>
struct IntegerUnary : Step<T, T, void, T, false> {
  Vec<T> operator()(Vec<T> a) const { return integer_op<op, policy>(a); }
};

}  // namespace ew::cpu::EW_TARGET
