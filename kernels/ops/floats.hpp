// Ops on floats.
//
// f16 in f32 lanes is still correctly rounded: f32 has 2p + 2 bits, so the first of the two
// roundings of a sum, product or quotient cannot change the second.
#pragma once

#include "kernels/ops/loop.hpp"
#include "kernels/ops/math/exp.hpp"
#include "kernels/ops/math/log.hpp"
#include "kernels/ops/math/pow.hpp"
#include "kernels/ops/math/rsqrt.hpp"
#include "kernels/ops/math/sin.hpp"

namespace ew::cpu::EW_TARGET {

// `T` is the type in memory.
template <Op op, class T, class V>
V float_op(V a, V b) {
  if constexpr (op == Op::add)
    return add(a, b);
  else if constexpr (op == Op::sub)
    return sub(a, b);
  else if constexpr (op == Op::mul)
    return mul(a, b);
  else if constexpr (op == Op::div)
    return div(a, b);
  else if constexpr (op == Op::min)
    return min(a, b);
  else if constexpr (op == Op::max)
    return max(a, b);
  else if constexpr (op == Op::prelu)
    return select(lt(a, like<V>(0)), mul(a, b), a);
  else if constexpr (op == Op::pow)
    return pow(a, b);
  else if constexpr (op == Op::squared_diff) {
    V difference = sub(a, b);
    if constexpr (OneOf<T, Half>) difference = round_to_half(difference);
    return mul(difference, difference);
  }
}

template <Op op, class T, class V>
V float_op(V a) {
  if constexpr (op == Op::rsqrt)
    return rsqrt<T>(a);
  else if constexpr (op == Op::exp)
    return exp(a);
  else if constexpr (op == Op::log)
    return log(a);
  else if constexpr (op == Op::sin)
    return sin(a);
  else if constexpr (op == Op::round)
    return round_even(a);
}

template <Op op, class Lane, class T>
struct FloatBinary : Step<Lane, T, T, T, op == Op::pow> {
  Vec<Lane> operator()(Vec<Lane> a, Vec<Lane> b) const { return float_op<op, T>(a, b); }
};

template <Op op, class Lane, class T>
struct FloatUnary : Step<Lane, T, void, T, has_flag(op, kApproximate), 4> {
  Vec<Lane> operator()(Vec<Lane> a) const { return float_op<op, T>(a); }
};

// neg and abs touch only the sign bit, so they need no float lanes.
template <Op op, class Bits>
struct FloatSign : Step<Bits, Bits, void, Bits, false> {
  Vec<Bits> operator()(Vec<Bits> a) const {
    constexpr Bits kMagnitude = kHighest<Bits> >> 1U;
    if constexpr (op == Op::abs)
      return bit_and(a, splat(kMagnitude));
    else
      return bit_xor(a, splat(static_cast<Bits>(~kMagnitude)));
  }
};

}  // namespace ew::cpu::EW_TARGET
