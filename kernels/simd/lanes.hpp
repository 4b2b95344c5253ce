// The lane types, and facts about them, for every instruction set.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <type_traits>

#ifndef EW_TARGET
#error "SIMD code is compiled once for each target, with EW_TARGET naming its namespace"
#endif

namespace ew::cpu::EW_TARGET {

using s8 = std::int8_t;
using u8 = std::uint8_t;
using s16 = std::int16_t;
using u16 = std::uint16_t;
using s32 = std::int32_t;
using u32 = std::uint32_t;
using s64 = std::int64_t;
using u64 = std::uint64_t;
using f32 = float;
using f64 = double;

// An f16 in memory that is computed in f32 lanes.
enum class Half : u16 {};
// A bf16 in memory. It is always computed in f32 lanes.
enum class BFloat : u16 {};

template <std::size_t bytes>
using UnsignedOfSize = std::conditional_t<
    bytes == 1, u8, std::conditional_t<bytes == 2, u16, std::conditional_t<bytes == 4, u32, u64>>>;

template <class T>
using Unsigned = UnsignedOfSize<sizeof(T)>;
template <class T>
using Signed = std::make_signed_t<Unsigned<T>>;
template <class T>
using Wider =
    std::conditional_t<std::is_signed_v<T>, std::make_signed_t<UnsignedOfSize<2 * sizeof(T)>>,
                       UnsignedOfSize<2 * sizeof(T)>>;

template <class T>
inline constexpr T kLowest = std::numeric_limits<T>::lowest();
template <class T>
inline constexpr T kHighest = std::numeric_limits<T>::max();

template <class T, class... Others>
concept OneOf = (std::is_same_v<T, Others> || ...);

template <class T>
concept ShortFloat = OneOf<T, Half, BFloat>;

// These two say how much of a vector a load or a store touches. A partial load fills the other
// lanes with zero.
struct AllLanes {
  // Whether this is the second of two neighbouring vectors in an unrolled loop.
  bool second = false;
};
struct FirstLanes {
  std::size_t count;  // It is from 1 to the number of lanes.
};

// A side is one of the two halves into which `widen` splits a vector. The instruction set chooses
// which lanes each side takes, and `narrow` puts them back where they were.
template <int index>
struct Side {};
inline constexpr Side<0> kLeft;
inline constexpr Side<1> kRight;

}  // namespace ew::cpu::EW_TARGET
