// The functions that the compiler's vector extension gives to NEON, AVX2 and AVX-512 alike.
#pragma once

#include "kernels/simd/lanes.hpp"

namespace ew::cpu::EW_TARGET {

#if defined(__AVX512F__)
inline constexpr std::size_t kBytes = 64;
#elif defined(__AVX2__)
inline constexpr std::size_t kBytes = 32;
#else
inline constexpr std::size_t kBytes = 16;
#endif

template <class T, std::size_t bytes = kBytes>
using Vec [[gnu::vector_size(bytes)]] = T;

template <class V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;

template <class V>
concept Integers = std::is_integral_v<LaneOf<V>>;

template <class T>
constexpr std::size_t lanes() {
  return kBytes / sizeof(T);
}

// Reinterprets the vector's bits as lanes of type `T`.
template <class T, class V>
Vec<T> as(V v) {
  return reinterpret_cast<Vec<T>>(v);
}

template <class T>
Vec<T> splat(T value) {
  return as<T>(Vec<Unsigned<T>>{} + __builtin_bit_cast(Unsigned<T>, value));
}

// Integer lanes have to wrap, and the language promises that only for unsigned ones.
template <class V>
auto wrapping(V v) {
  return as<std::conditional_t<Integers<V>, Unsigned<LaneOf<V>>, LaneOf<V>>>(v);
}

template <class V>
V add(V a, V b) {
  return as<LaneOf<V>>(wrapping(a) + wrapping(b));
}
template <class V>
V sub(V a, V b) {
  return as<LaneOf<V>>(wrapping(a) - wrapping(b));
}
template <class V>
V mul(V a, V b) {
  return as<LaneOf<V>>(wrapping(a) * wrapping(b));
}
template <class V>
V neg(V v) {
  return as<LaneOf<V>>(-wrapping(v));
}

template <class V>
V div(V a, V b) {
  return a / b;
}

template <Integers V>
V min(V a, V b) {
  return a < b ? a : b;
}
template <Integers V>
V max(V a, V b) {
  return a > b ? a : b;
}

template <Integers V>
V bit_and(V a, V b) {
  return a & b;
}
template <Integers V>
V bit_or(V a, V b) {
  return a | b;
}
template <Integers V>
V bit_xor(V a, V b) {
  return a ^ b;
}
template <Integers V>
V shift_left(V v, int bits) {
  return as<LaneOf<V>>(wrapping(v) << bits);
}
// The shift is arithmetic for signed lanes, and logical for unsigned ones.
template <Integers V>
V shift_right(V v, int bits) {
  return v >> bits;
}

template <Integers V>
Vec<f32> to_float(V v) {
  return __builtin_convertvector(v, Vec<f32>);
}

// Applies a scalar function to each pair of lanes. Only the s64 ops that have no vector instruction
// use this, and their kernels are named as scalar.
template <class V, class F>
V lane_by_lane(V a, V b, F f) {
  for (std::size_t lane = 0; lane < lanes<LaneOf<V>>(); ++lane) a[lane] = f(a[lane], b[lane]);
  return a;
}

// As many s64 as a vector has 32-bit lanes, with each split into its low and its high word.
struct Words {
  Vec<u32> low, high;
};
inline Words make_words(Vec<u32> low, Vec<u32> high) { return {low, high}; }
inline Vec<u32> low_words(Words words) { return words.low; }
inline Vec<u32> high_words(Words words) { return words.high; }

// These two are the AND and the OR of two masks.
template <class M>
M both(M a, M b) {
  return static_cast<M>(a & b);
}
template <class M>
M either(M a, M b) {
  return static_cast<M>(a | b);
}

}  // namespace ew::cpu::EW_TARGET
