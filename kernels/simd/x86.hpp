// The functions that AVX2 and AVX-512 both lack, composed from those that both have. The header of
// each includes this one last.
#pragma once

#include "kernels/simd/fixed_width.hpp"

namespace ew::cpu::EW_TARGET {

inline Vec<f32> max_number(Vec<f32> a, Vec<f32> b) { return quick_max(a, b); }

// The quick instructions keep a NaN, and can only give a zero the wrong sign. So this then clears
// the sign if `low` has none, and sets it if `high` has it.
inline Vec<f32> limit(Vec<f32> v, Vec<f32> low, Vec<f32> high) {
  const Vec<s32> near = as<s32>(quick_min(high, quick_max(low, v)));
  return as<f32>((near & (as<s32>(low) | kHighest<s32>)) | (as<s32>(high) & kLowest<s32>));
}

inline Vec<u8> mul(Vec<u8> a, Vec<u8> b) {
  const Vec<u16> x = as<u16>(a);
  const Vec<u16> y = as<u16>(b);
  return as<u8>(((x * y) & 0x00FF) | ((x >> 8) * (y & 0xFF00)));
}
inline Vec<s8> mul(Vec<s8> a, Vec<s8> b) { return as<s8>(mul(as<u8>(a), as<u8>(b))); }

// Divides 32-bit integers and truncates. A lane is unspecified if b is 0 or if the quotient is 2^31
// or more.
template <Integers V>
V div(V a, V b) {
  using Doubles = Vec<f64, 2 * kBytes>;
  const Doubles quotient =
      __builtin_convertvector(a, Doubles) / __builtin_convertvector(b, Doubles);
  return as<LaneOf<V>>(__builtin_convertvector(quotient, Vec<s32>));
}

inline constexpr bool kRoundingMultiplyIsFast = false;

// Returns the high halves of the products of 32-bit integers.
template <Integers V>
V mul_high(V a, V b) {
  const auto odd = [](V v) { return as<LaneOf<V>>(as<u64>(v) >> 32U); };
  return as<LaneOf<V>>((mul_even(a, b) >> 32U) | (mul_even(odd(a), odd(b)) & 0xFFFFFFFF00000000));
}

template <Integers V, int side>
auto widen(V v, Side<side> which) {
  using T = LaneOf<V>;
  if constexpr (std::is_signed_v<T>)
    return as<Wider<T>>(interleave(v, v, which)) >> (8 * sizeof(T));
  else
    return as<Wider<T>>(interleave(v, V{}, which));
}

template <class T, Integers V>
Vec<T> narrow(V left, V right) {
  using Lane = LaneOf<V>;
  if constexpr (std::is_signed_v<Lane>) {
    return pack<T>(left, right);
  } else {
    const V highest = splat<Lane>(kHighest<T>);
    return pack<T>(as<Signed<Lane>>(min(left, highest)), as<Signed<Lane>>(min(right, highest)));
  }
}

inline Vec<u16> low_halves(Vec<s32> left, Vec<s32> right) {
  return pack<u16>(left & 0xFFFF, right & 0xFFFF);
}
inline Vec<u8> low_halves(Vec<s16> left, Vec<s16> right) {
  return pack<u8>(left & 0xFF, right & 0xFF);
}
inline Vec<u8> low_bytes(Vec<s32> v0, Vec<s32> v1, Vec<s32> v2, Vec<s32> v3) {
  return pack<u8>(pack<s16>(v0 & 0xFF, v1 & 0xFF), pack<s16>(v2 & 0xFF, v3 & 0xFF));
}

template <int side>
Vec<s32> mul_wide(Vec<s16> a, Vec<s16> b, Side<side> which) {
  return as<s32>(interleave(mul(a, b), mul_high(a, b), which));
}

inline Vec<s16> splat_pair(s32 low, s32 high) {
  return as<s16>(splat((static_cast<u32>(low) & 0xFFFFU) | static_cast<u32>(high) << 16U));
}

template <int side>
Vec<s32> add_weighted(Vec<s32> sum, Vec<s16> x, s16 x_weight, Vec<s16> y, s16 y_weight,
                      Side<side> which) {
  return add_dot(sum, interleave(x, y, which), splat_pair(x_weight, y_weight));
}

}  // namespace ew::cpu::EW_TARGET
