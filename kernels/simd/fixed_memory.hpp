// Loads and stores for the fixed-width instruction sets, built on the `load_bytes`, `store_bytes`
// and conversions of each. simd.hpp includes this after the instruction set's header.
#pragma once

#include <utility>

#include "kernels/simd/fixed_width.hpp"

namespace ew::cpu::EW_TARGET {

template <class To, class From, std::size_t... index>
To resize_words(From words, std::index_sequence<index...>) {
  return __builtin_shufflevector(words, words, index % (2 * sizeof words / 8)...);
}

// Shrinks a vector to its low `to` bytes, or grows it by appending copies of it.
template <std::size_t to, class V>
Vec<u8, to> resize(V v) {
  return reinterpret_cast<Vec<u8, to>>(resize_words<Vec<u64, to>>(
      reinterpret_cast<Vec<u64, sizeof v>>(v), std::make_index_sequence<to / 8>()));
}

// Loads one element for each lane. `Lane` is the element's own type, or f32 for `Half`, or a wider
// integer.
template <class Lane, class T, class Part>
Vec<Lane> load_as(const T* from, Part part) {
  constexpr std::size_t kSize = lanes<Lane>() * sizeof(T);
  constexpr std::size_t kRegisterSize = kSize < 8 ? 8 : kSize;
  Vec<u8, kRegisterSize> bytes;
  if constexpr (!std::is_same_v<Part, AllLanes>) {
    bytes = resize<kRegisterSize>(load_bytes<kRegisterSize>(from, part.count * sizeof(T)));
  } else if constexpr (kSize == 4) {
    u32 word;
    __builtin_memcpy(&word, from, kSize);
    bytes = reinterpret_cast<Vec<u8, 8>>(Vec<u32, 8>{word, word});
  } else {
    __builtin_memcpy(&bytes, from, kSize);
#ifdef __x86_64__
    // Without this, GCC loads the vector again for every instruction that uses it.
    if constexpr (kSize == kBytes) asm("" : "+v"(bytes));
#endif
  }
  if constexpr (std::is_same_v<T, Lane>)
    return as<Lane>(bytes);
  else if constexpr (std::is_same_v<T, Half>)
    return from_half(bytes);
  else
    return as<Lane>(extend<sizeof(Lane), T>(bytes));
}

// Stores the first `size` of `bytes`, or as many elements of type `T` as `part` says.
template <std::size_t size, class T, class Bytes, class Part>
void store_packed(T* to, Bytes bytes, Part part) {
  if constexpr (!std::is_same_v<Part, AllLanes>) {
    store_bytes<sizeof bytes>(to, resize<kBytes>(bytes), part.count * sizeof(T));
  } else if constexpr (size < sizeof bytes) {
    const u32 word = reinterpret_cast<Vec<u32, sizeof bytes>>(bytes)[0];
    __builtin_memcpy(to, &word, size);
  } else {
    // This does not use memcpy, because GCC does not pair its stores on Arm.
    struct [[gnu::packed]] Unaligned {
      Bytes value;
    };
    reinterpret_cast<Unaligned*>(to)->value = bytes;
#ifdef __AVX512F__
    // This keeps the stores in address order. Going back to an earlier cache line slows them.
    asm("" : : : "memory");
#endif
  }
}

// Stores one element for each lane. An integer that is narrower than its lane gets the low bits.
template <class T, class V, class Part>
void store(T* to, V v, Part part) {
  constexpr std::size_t kSize = lanes<LaneOf<V>>() * sizeof(T);
  if constexpr (std::is_same_v<T, Half>)
    store_packed<kSize>(to, to_half(v), part);
  else if constexpr (kSize < kBytes)
    store_packed<kSize>(to, truncate<sizeof(T)>(v), part);
  else
    store_packed<kSize>(to, as<u8>(v), part);
}

template <std::size_t parts, class V, std::size_t... piece>
V gather_pieces(V v, std::index_sequence<piece...>) {
  constexpr std::size_t kSegments = kBytes / 16;
  return __builtin_shufflevector(v, v, (piece % kSegments * parts + piece / kSegments)...);
}

// Narrowing works within each 16 bytes of a vector. If `parts` vectors were narrowed into this one,
// this moves its elements into their order.
template <std::size_t parts, class V>
V in_order(V v) {
  using Piece = UnsignedOfSize<16 / parts>;
  return as<LaneOf<V>>(
      gather_pieces<parts>(as<Piece>(v), std::make_index_sequence<lanes<Piece>()>()));
}

template <class V, class T>
concept NarrowsTo = std::is_integral_v<T> && Integers<V> && sizeof(T) < sizeof(LaneOf<V>);

// Stores the low bits of the lanes of four whole vectors.
template <class T, class V>
void store_narrowed(T* to, V r0, V r1, V r2, V r3) {
  auto* bytes = reinterpret_cast<u8*>(to);
  if constexpr (sizeof(LaneOf<V>) == 4 * sizeof(T)) {
    store(bytes, in_order<4>(low_bytes(as<s32>(r0), as<s32>(r1), as<s32>(r2), as<s32>(r3))),
          AllLanes{});
  } else {
    using Lane = Signed<LaneOf<V>>;
    store(bytes, as<u8>(in_order<2>(low_halves(as<Lane>(r0), as<Lane>(r1)))), AllLanes{});
    store(bytes + kBytes, as<u8>(in_order<2>(low_halves(as<Lane>(r2), as<Lane>(r3)))), AllLanes{});
  }
}

template <std::size_t... lane>
Words split_words(Vec<u32> first, Vec<u32> second, std::index_sequence<lane...>) {
  return {__builtin_shufflevector(first, second, 2 * lane...),
          __builtin_shufflevector(first, second, (2 * lane + 1)...)};
}

template <std::size_t start, std::size_t... lane>
Vec<u64> join_words(Words words, std::index_sequence<lane...>) {
  return as<u64>(__builtin_shufflevector(words.low, words.high,
                                         (start + lane / 2 + lane % 2 * sizeof...(lane))...));
}

// `Words` take two vectors in memory. This calls `move(index, part)` for each one that `part`
// reaches, with the part of that vector.
template <class Part, class Move>
void for_both_vectors(Part part, Move move) {
  constexpr std::size_t kHalf = lanes<u64>();
  if constexpr (std::is_same_v<Part, AllLanes>) {
    move(0, part);
    move(1, part);
  } else {
    move(0, FirstLanes{part.count < kHalf ? part.count : kHalf});
    if (part.count > kHalf) move(1, FirstLanes{part.count - kHalf});
  }
}

template <class Part>
Words load_words(const s64* from, Part part) {
  Vec<u32> vectors[2] = {};
  for_both_vectors(part, [&](std::size_t index, Part own) {
    vectors[index] = as<u32>(load_as<s64>(from + index * lanes<s64>(), own));
  });
  return split_words(vectors[0], vectors[1], std::make_index_sequence<lanes<u32>()>());
}

template <class Part>
void store(s64* to, Words words, Part part) {
  constexpr auto kLanes = std::make_index_sequence<lanes<u32>()>();
  for_both_vectors(part, [&](std::size_t index, Part own) {
    store(to + index * lanes<s64>(),
          index == 0 ? join_words<0>(words, kLanes) : join_words<lanes<s64>()>(words, kLanes), own);
  });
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
  else if constexpr (sizeof(Lane) == 4)
    store_bytes<kBytes / 4>(to, mask_to_bytes(mask_bytes(mask, mask, mask, mask)), part.count);
  else
    store_mask<u32>(to, mask_bytes(mask, mask), part);
}

}  // namespace ew::cpu::EW_TARGET
