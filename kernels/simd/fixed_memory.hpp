// Loads and stores for the fixed-width instruction sets, built on the `load_bytes`, `store_bytes`
// and conversions of each. simd.hpp includes this after the instruction set's header.
#pragma once

#include <utility>

#include "kernels/simd/fixed_width.hpp"

namespace ew::cpu::EW_TARGET {

template <class To, class From, std::size_t... index>
To resize_words(From words, std::index_sequence<index...>) {
  return __builtin_shufflevector(words, words, index...);
}

// Shrinks a vector to its low `to` bytes, or doubles its size by appending a copy of it.
template <std::size_t to, class V>
Vec<u8, to> resize(V v) {
  return reinterpret_cast<Vec<u8, to>>(resize_words<Vec<u64, to>>(
      reinterpret_cast<Vec<u64, sizeof v>>(v), std::make_index_sequence<to / 8>()));
}

// Loads one element for each lane. `Lane` is the element's own type, or f32 for `Half`, or s16 for
// u8.
template <class Lane, class T, class Part>
Vec<Lane> load_as(const T* from, Part part) {
  constexpr std::size_t kSize = lanes<Lane>() * sizeof(T);
  Vec<u8, kSize> bytes;
  if constexpr (std::is_same_v<Part, AllLanes>) {
    __builtin_memcpy(&bytes, from, kSize);
#ifdef __x86_64__
    // Without this, GCC loads the vector again for every instruction that uses it.
    if constexpr (kSize == kBytes) asm("" : "+v"(bytes));
#endif
  } else {
    bytes = resize<kSize>(load_bytes<kSize>(from, part.count * sizeof(T)));
  }
  if constexpr (std::is_same_v<T, Lane>)
    return as<Lane>(bytes);
  else if constexpr (std::is_same_v<T, Half>)
    return from_half(bytes);
  else
    return zero_extend(bytes);
}

template <class T, class V, class Part>
void store(T* to, V v, Part part) {
  const auto bytes = [&] {
    if constexpr (std::is_same_v<T, Half>)
      return to_half(v);
    else
      return as<u8>(v);
  }();
  if constexpr (std::is_same_v<Part, AllLanes>) {
    // This does not use memcpy, because GCC does not pair its stores on Arm.
    struct [[gnu::packed]] Unaligned {
      Vec<u8, sizeof bytes> value;
    };
    reinterpret_cast<Unaligned*>(to)->value = bytes;
#ifdef __AVX512F__
    // This keeps the stores in address order. Going back to an earlier cache line slows them.
    asm("" : : : "memory");
#endif
  } else {
    store_bytes<sizeof bytes>(to, resize<kBytes>(bytes), part.count * sizeof(T));
  }
}

inline Vec<f32> splat(Half value) {
  return from_half(resize<kBytes / 2>(splat(static_cast<u16>(value))));
}

inline Vec<f32> round_to_half(Vec<f32> v) { return from_half(to_half(v)); }

// Stores one byte, 255 or 0, for each lane of the mask.
template <class Lane, class M, class Part>
void store_mask(u8* to, M mask, Part part) {
  if constexpr (sizeof(Lane) == 1)
    store(to, mask_to_bytes(mask), part);
  else if constexpr (sizeof(Lane) == 2)
    store_bytes<kBytes / 2>(to, mask_to_bytes(mask_bytes(mask, mask)), part.count);
  else
    store_bytes<kBytes / 4>(to, mask_to_bytes(mask_bytes(mask, mask, mask, mask)), part.count);
}

}  // namespace ew::cpu::EW_TARGET
