// Making and reading the 32-bit fixed-point sums of the 8-bit quantized methods.
//
//   weighted_sum    The sum for one side of two vectors of codes that are in 16-bit lanes.
//   whole_parts     The integer parts, which fit 16 bits, of the two sides of one vector.
//   in_window       A mask of the lanes that are too near a tie to trust; see `TieGuard`.
//   any_in_window   Whether four sums have any such lane.
#pragma once

#include "kernels/quantized/params.hpp"
#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

#ifdef __x86_64__

// A 22-bit weight does not fit a 16-bit multiply. So its low 7 bits multiply the codes, and its top
// 15 bits multiply the codes times 2^7.
template <int side>
Vec<s32> weighted_sum(const SumWeights& weights, Vec<u16> u, Vec<u16> v, Side<side> which) {
  const Vec<u16> codes = interleave(u, v, which);
  const Vec<s32> fine =
      add_dot(splat(weights.bias), as<s16>(codes), splat_pair(weights.a & 127, weights.b & 127));
  return add_dot(fine, as<s16>(codes << 7), splat_pair(weights.a >> 7, weights.b >> 7));
}

// These bits of a sum are all zero when its fraction is in the window.
inline Vec<s32> guard_bits(TieGuard guard) { return splat((1 << guard.shift) - guard.window); }

inline Vec<s16> whole_parts(TieGuard guard, Vec<s32> left, Vec<s32> right) {
  return pack<s16>(left >> guard.shift, right >> guard.shift);
}
inline auto in_window(TieGuard guard, Vec<s32> left, Vec<s32> right) {
  return eq(pack<s16>(left & guard_bits(guard), right & guard_bits(guard)), Vec<s16>{});
}
inline bool any_in_window(TieGuard guard, Vec<s32> s0, Vec<s32> s1, Vec<s32> s2, Vec<s32> s3) {
  return !all_have_any_bit(guard_bits(guard), s0, s1, s2, s3);
}

#else

template <class V, int side>
Vec<s32> weighted_sum(const SumWeights& weights, V u, V v, Side<side> which) {
  const Vec<s32> with_u = add(splat(weights.bias), mul(as<s32>(widen(u, which)), splat(weights.a)));
  return add(with_u, mul(as<s32>(widen(v, which)), splat(weights.b)));
}

template <class V>
Vec<s16> whole_parts(TieGuard guard, V left, V right) {
  return as<s16>(
      high_halves(shift_right(left, guard.shift - 16), shift_right(right, guard.shift - 16)));
}

template <class V>
Vec<u16> fractions(TieGuard guard, V left, V right) {
  return low_halves(shift_right(left, guard.shift - 16), shift_right(right, guard.shift - 16));
}

template <class V>
auto below_window(TieGuard guard, V fraction) {
  return lt(fraction, splat_as<V>(guard.window >> (guard.shift - 16)));
}

template <class V>
auto in_window(TieGuard guard, V left, V right) {
  return below_window(guard, fractions(guard, left, right));
}

template <class V>
bool any_in_window(TieGuard guard, V s0, V s1, V s2, V s3) {
  return any(below_window(guard, min(fractions(guard, s0, s1), fractions(guard, s2, s3))));
}

#endif

}  // namespace ew::cpu::EW_TARGET
