// Masks and partial vectors for NEON and AVX2, which have no mask registers. A mask is a vector
// whose lanes are all ones or all zeros, and a partial vector is moved in pieces.
#pragma once

#include "kernels/simd/fixed_width.hpp"

namespace ew::cpu::EW_TARGET {

template <class V>
auto eq(V a, V b) {
  return as<u8>(a == b);
}
template <class V>
auto ne(V a, V b) {
  return as<u8>(a != b);
}
template <class V>
auto lt(V a, V b) {
  return as<u8>(a < b);
}
template <class V>
auto le(V a, V b) {
  return as<u8>(a <= b);
}

inline Vec<u8> mask_to_bytes(Vec<u8> mask) { return mask; }

template <class Word>
u64 read_word(const u8* from) {
  Word word;
  __builtin_memcpy(&word, from, sizeof word);
  return word;
}

template <class Word>
void write_word(u8* to, u64 bits) {
  const auto word = static_cast<Word>(bits);
  __builtin_memcpy(to, &word, sizeof word);
}

// `size` is at least 1. The pieces overlap, so that two moves cover any size.
inline u64 read_up_to_8(const u8* from, std::size_t size) {
  if (size >= 8) return read_word<u64>(from);
  if (size >= 4) return read_word<u32>(from) | read_word<u32>(from + size - 4) << (8 * (size - 4));
  if (size >= 2) return read_word<u16>(from) | read_word<u16>(from + size - 2) << (8 * (size - 2));
  return *from;
}

inline void write_up_to_8(u8* to, u64 bits, std::size_t size) {
  if (size >= 8) {
    write_word<u64>(to, bits);
  } else if (size >= 4) {
    write_word<u32>(to, bits);
    write_word<u32>(to + size - 4, bits >> (8 * (size - 4)));
  } else if (size >= 2) {
    write_word<u16>(to, bits);
    write_word<u16>(to + size - 2, bits >> (8 * (size - 2)));
  } else {
    write_word<u8>(to, bits);
  }
}

[[gnu::noinline]] static inline Vec<u8> load_pieces(const u8* from, std::size_t size) {
  Vec<u64> words = {};
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kBytes / 8; ++i) {
    if (8 * i < size) words[i] = read_up_to_8(from + 8 * i, size - 8 * i);
  }
  return as<u8>(words);
}

[[gnu::noinline]] static inline void store_pieces(u8* to, Vec<u8> bytes, std::size_t size) {
#pragma GCC unroll 4
  for (std::size_t i = 0; i < kBytes / 8; ++i) {
    if (8 * i < size) write_up_to_8(to + 8 * i, as<u64>(bytes)[i], size - 8 * i);
  }
}

// Loads the first `size` bytes of a vector. `usual` is the size of a whole load, which needs no
// pieces.
template <std::size_t usual>
Vec<u8> load_bytes(const void* from, std::size_t size) {
  if (size != usual) return load_pieces(static_cast<const u8*>(from), size);
  Vec<u8> bytes = {};
  __builtin_memcpy(&bytes, from, usual);
  return bytes;
}

template <std::size_t usual>
void store_bytes(void* to, Vec<u8> bytes, std::size_t size) {
  if (size != usual) return store_pieces(static_cast<u8*>(to), bytes, size);
  __builtin_memcpy(to, &bytes, usual);
}

}  // namespace ew::cpu::EW_TARGET
