// Transposing a block of elements in registers. It uses the compiler's own vectors, which on an SVE
// target are NEON's, since the blocks have a fixed size.
#pragma once

#include <utility>

#include "kernels/simd/lanes.hpp"
#include "kernels/target.hpp"

namespace ew::cpu::EW_TARGET {

// Shuffles are cheap only within each 16 bytes of a vector, which are called a segment here.
inline constexpr std::size_t kSegment = 16;

#if defined(EW_SIMD_AVX512)
inline constexpr std::size_t kTransposedBytes = 64;
#elif defined(EW_SIMD_AVX2)
inline constexpr std::size_t kTransposedBytes = 32;
#else
inline constexpr std::size_t kTransposedBytes = kSegment;
#endif

// A strip is one vector from each of as many columns as a segment has elements. That makes a square
// in each segment.
template <class T, std::size_t bytes>
struct Strip {
  using Vector [[gnu::vector_size(bytes)]] = T;
  static constexpr std::size_t kColumns = kSegment / sizeof(T);
  static constexpr std::size_t kRows = bytes / sizeof(T);

  // Interleaves the first or the second halves of each segment of a and b.
  template <std::size_t half, std::size_t... lane>
  static Vector zip(Vector a, Vector b, std::index_sequence<lane...>) {
    return __builtin_shufflevector(
        a, b,
        lane / kColumns * kColumns + (half * kColumns + lane % kColumns) / 2 + lane % 2 * kRows...);
  }

  template <std::size_t segment, std::size_t... lane>
  static void store_segment(u8* to, Vector v, std::index_sequence<lane...>) {
    const auto part = __builtin_shufflevector(v, v, segment * kColumns + lane...);
    __builtin_memcpy(to, &part, kSegment);
  }

  template <std::size_t... segment>
  static void store_segments(u8* to, std::ptrdiff_t step, Vector v,
                             std::index_sequence<segment...>) {
    (store_segment<segment>(to + std::ptrdiff_t{segment} * step, v,
                            std::make_index_sequence<kColumns>()),
     ...);
  }

  static void transpose(const u8* from, std::ptrdiff_t column_step, u8* to,
                        std::ptrdiff_t row_step) {
    Vector v[kColumns];
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kColumns; ++i, from += column_step) {
      __builtin_memcpy(&v[i], from, bytes);
    }
    // Each round rotates the bits of an element's position by one, until row and column have
    // changed places.
#pragma GCC unroll 4
    for (std::size_t done = 1; done < kColumns; done *= 2) {
      Vector next[kColumns];
#pragma GCC unroll 8
      for (std::size_t i = 0; i < kColumns / 2; ++i) {
        next[2 * i] = zip<0>(v[i], v[i + kColumns / 2], std::make_index_sequence<kRows>());
        next[2 * i + 1] = zip<1>(v[i], v[i + kColumns / 2], std::make_index_sequence<kRows>());
      }
#pragma GCC unroll 16
      for (std::size_t i = 0; i < kColumns; ++i) v[i] = next[i];
    }
#pragma GCC unroll 16
    for (std::size_t i = 0; i < kColumns; ++i, to += row_step) {
      store_segments(to, row_step * std::ptrdiff_t{kColumns}, v[i],
                     std::make_index_sequence<bytes / kSegment>());
    }
  }

  // The block is no smaller than a strip. Its last strips overlap those before them.
  static void cover(const u8* from, std::ptrdiff_t column_step, u8* to, std::ptrdiff_t row_step,
                    std::ptrdiff_t rows, std::ptrdiff_t columns) {
    constexpr auto kSize = std::ptrdiff_t{sizeof(T)};
    constexpr auto kHeight = std::ptrdiff_t{kRows}, kWidth = std::ptrdiff_t{kColumns};
    for (std::ptrdiff_t left = 0; left < columns; left += kWidth) {
      const std::ptrdiff_t column = left + kWidth <= columns ? left : columns - kWidth;
      for (std::ptrdiff_t top = 0; top < rows; top += kHeight) {
        const std::ptrdiff_t row = top + kHeight <= rows ? top : rows - kHeight;
        transpose(from + column * column_step + row * kSize, column_step,
                  to + row * row_step + column * kSize, row_step);
      }
    }
  }
};

// This is the target's `TransposeFunction` for elements of type `T`.
template <class T>
[[gnu::flatten]] void transpose(const void* source, std::ptrdiff_t column_step, void* destination,
                                std::ptrdiff_t row_step, std::ptrdiff_t rows,
                                std::ptrdiff_t columns) {
  constexpr auto kSize = std::ptrdiff_t{sizeof(T)};
  const auto* from = static_cast<const u8*>(source);
  auto* to = static_cast<u8*>(destination);
  if (columns * kSize >= std::ptrdiff_t{kSegment}) {
    if (rows * kSize >= std::ptrdiff_t{kTransposedBytes})
      return Strip<T, kTransposedBytes>::cover(from, column_step, to, row_step, rows, columns);
    if (rows * kSize >= std::ptrdiff_t{kSegment})
      return Strip<T, kSegment>::cover(from, column_step, to, row_step, rows, columns);
  }
  for (std::ptrdiff_t row = 0; row < rows; ++row) {
    for (std::ptrdiff_t column = 0; column < columns; ++column) {
      __builtin_memcpy(to + row * row_step + column * kSize,
                       from + column * column_step + row * kSize, sizeof(T));
    }
  }
}

}  // namespace ew::cpu::EW_TARGET
