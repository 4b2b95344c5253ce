// SVE's vector types, and how they are made, loaded and stored. Nothing assumes a vector length.
#pragma once

#ifndef __ARM_FEATURE_SVE
#error "This file needs -march with +sve"
#endif

#include <arm_sve.h>

#include <utility>

#include "kernels/simd/lanes.hpp"

namespace ew::cpu::EW_TARGET {

using f16 = float16_t;

template <class T>
using Vec = decltype(svld1(svptrue_b8(), static_cast<const T*>(nullptr)));

template <class V>
using LaneOf = decltype(svlastb(svptrue_b8(), std::declval<V>()));

template <class V>
concept Integers = std::is_integral_v<LaneOf<V>>;

template <class T>
std::size_t lanes() {
  return svcntb() / sizeof(T);
}

inline svbool_t all() { return svptrue_b8(); }

// Reinterprets the vector's bits as lanes of type `T`.
template <class T, class V>
Vec<T> as(V v) {
  if constexpr (OneOf<T, s8>)
    return svreinterpret_s8(v);
  else if constexpr (OneOf<T, u8>)
    return svreinterpret_u8(v);
  else if constexpr (OneOf<T, s16>)
    return svreinterpret_s16(v);
  else if constexpr (OneOf<T, u16>)
    return svreinterpret_u16(v);
  else if constexpr (OneOf<T, s32>)
    return svreinterpret_s32(v);
  else if constexpr (OneOf<T, u32>)
    return svreinterpret_u32(v);
  else if constexpr (OneOf<T, s64>)
    return svreinterpret_s64(v);
  else if constexpr (OneOf<T, u64>)
    return svreinterpret_u64(v);
  else if constexpr (OneOf<T, f16>)
    return svreinterpret_f16(v);
  else if constexpr (OneOf<T, f32>)
    return svreinterpret_f32(v);
  else
    return svreinterpret_f64(v);
}

template <class T>
Vec<T> splat(T value) {
  if constexpr (OneOf<T, f16>)
    return svdup_f16(value);
  else if constexpr (OneOf<T, f32>)
    return svdup_f32(value);
  else if constexpr (OneOf<T, f64>)
    return svdup_f64(value);
  else if constexpr (sizeof(T) == 1)
    return as<T>(svdup_u8(static_cast<u8>(value)));
  else if constexpr (sizeof(T) == 2)
    return as<T>(svdup_u16(static_cast<u16>(value)));
  else if constexpr (sizeof(T) == 4)
    return as<T>(svdup_u32(static_cast<u32>(value)));
  else
    return as<T>(svdup_u64(static_cast<u64>(value)));
}

inline Vec<f32> splat(Half value) {
  return svcvt_f32_x(all(), as<f16>(splat(static_cast<u16>(value))));
}

template <class Lane>
svbool_t predicate(AllLanes) {
  return all();
}

template <class Lane>
svbool_t predicate(FirstLanes part) {
  const u64 count = part.count;
  if constexpr (sizeof(Lane) == 1)
    return svwhilelt_b8(u64{0}, count);
  else if constexpr (sizeof(Lane) == 2)
    return svwhilelt_b16(u64{0}, count);
  else if constexpr (sizeof(Lane) == 4)
    return svwhilelt_b32(u64{0}, count);
  else
    return svwhilelt_b64(u64{0}, count);
}

// Loads one element for each lane. `Lane` is the element's own type, or f32 for `Half`, or a wider
// integer.
template <class Lane, class T, class Part>
Vec<Lane> load_as(const T* from, Part part) {
  const svbool_t active = predicate<Lane>(part);
  if constexpr (std::is_same_v<T, Lane>)
    return svld1(active, from);
  else if constexpr (std::is_same_v<T, Half>)
    return svcvt_f32_x(all(), as<f16>(svld1uh_u32(active, reinterpret_cast<const u16*>(from))));
  else if constexpr (OneOf<T, u16>)
    return as<Lane>(svld1uh_s32(active, from));
  else if constexpr (OneOf<T, s16>)
    return as<Lane>(svld1sh_s32(active, from));
  else if constexpr (OneOf<T, u8> && sizeof(Lane) == 2)
    return as<Lane>(svld1ub_s16(active, from));
  else if constexpr (OneOf<T, u8>)
    return as<Lane>(svld1ub_s32(active, from));
  else if constexpr (sizeof(Lane) == 2)
    return as<Lane>(svld1sb_s16(active, from));
  else
    return as<Lane>(svld1sb_s32(active, from));
}

// Stores one element for each lane. An integer that is narrower than its lane gets the low bits.
template <class T, class V, class Part>
void store(T* to, V v, Part part) {
  using Lane = LaneOf<V>;
  const svbool_t active = predicate<Lane>(part);
  if constexpr (std::is_same_v<T, Half>)
    svst1h(active, reinterpret_cast<u16*>(to), as<u32>(svcvt_f16_x(all(), v)));
  else if constexpr (sizeof(T) == sizeof(Lane))
    svst1(active, to, as<T>(v));
  else if constexpr (sizeof(T) == 2)
    svst1h(active, reinterpret_cast<u16*>(to), as<Unsigned<Lane>>(v));
  else
    svst1b(active, reinterpret_cast<u8*>(to), as<Unsigned<Lane>>(v));
}

// As many s64 as a vector has 32-bit lanes, with each split into its low and its high word.
using Words = svuint32x2_t;
inline Words make_words(Vec<u32> low, Vec<u32> high) { return svcreate2(low, high); }
inline Vec<u32> low_words(Words words) { return svget2(words, 0); }
inline Vec<u32> high_words(Words words) { return svget2(words, 1); }

template <class Part>
Words load_words(const s64* from, Part part) {
  return svld2(predicate<u32>(part), reinterpret_cast<const u32*>(from));
}

template <class Part>
void store(s64* to, Words words, Part part) {
  svst2(predicate<u32>(part), reinterpret_cast<u32*>(to), words);
}

// Stores one byte, 255 or 0, for each lane of the mask.
template <class Lane, class Part>
void store_mask(u8* to, svbool_t mask, Part part) {
  if constexpr (sizeof(Lane) == 1)
    store(to, svdup_u8_z(mask, kHighest<u8>), part);
  else if constexpr (sizeof(Lane) == 2)
    store(to, svdup_u16_z(mask, kHighest<u16>), part);
  else if constexpr (sizeof(Lane) == 4)
    store(to, svdup_u32_z(mask, kHighest<u32>), part);
  else
    store(to, svdup_u64_z(mask, kHighest<u64>), part);
}

// Packs two masks into one whose lanes are half as wide, or four masks of 32-bit lanes into one of
// byte lanes.
inline svbool_t mask_bytes(svbool_t m0, svbool_t m1) { return svuzp1_b8(m0, m1); }
inline svbool_t mask_bytes(svbool_t m0, svbool_t m1, svbool_t m2, svbool_t m3) {
  return mask_bytes(svuzp1_b16(m0, m1), svuzp1_b16(m2, m3));
}

}  // namespace ew::cpu::EW_TARGET
