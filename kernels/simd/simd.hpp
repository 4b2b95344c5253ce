// The vector functions of the target that is being compiled. They are free functions on raw
// vectors, because SVE's vectors cannot be members or have operators.
//
// The functions in this file are composed from more basic ones. Where an instruction set has a
// better way, its header has a more specific overload, which the compiler prefers.
#pragma once

#if defined(EW_SIMD_SVE)
#include "kernels/simd/sve.hpp"
#elif defined(EW_SIMD_NEON)
#include "kernels/simd/neon64.hpp"
#elif defined(EW_SIMD_NEON32)
#include "kernels/simd/neon32.hpp"
#elif defined(EW_SIMD_AVX512) && defined(__AVX512FP16__)
#include "kernels/simd/avx512_fp16.hpp"
#elif defined(EW_SIMD_AVX512)
#include "kernels/simd/avx512.hpp"
#elif defined(EW_SIMD_AVX2)
#include "kernels/simd/avx2.hpp"
#else
#error "No EW_SIMD_ macro names the instruction set"
#endif

#ifndef EW_SIMD_SVE
#include "kernels/simd/fixed_memory.hpp"
#endif

namespace ew::cpu::EW_TARGET {

// 32-bit NEON flushes subnormals to zero, and has neither f64 lanes nor a division.
#ifdef EW_SIMD_NEON32
inline constexpr bool kIsNeon32 = true;
#else
inline constexpr bool kIsNeon32 = false;
#endif

// Broadcasts a constant, converted to the lane type of `V`.
template <class V, class Number>
V splat_as(Number value) {
  return splat(static_cast<LaneOf<V>>(value));
}

// Loads the bytes at index `i` into s16 lanes. Arm cores can do more shuffles than loads in a
// cycle, so there two neighbouring vectors are unpacked from one load.
template <class Part>
Vec<s16> load_widened_bytes(const u8* row, std::size_t i, Part part) {
#ifdef __aarch64__
  if constexpr (OneOf<Part, AllLanes>)
    return unpack(load_as<u8>(row + (part.second ? i - lanes<s16>() : i), part), part.second);
#endif
  return load_as<s16>(row + i, part);
}

// Stores the masks of four whole vectors as bytes of 255 or 0, packed into as few stores as
// possible.
template <class Lane, class M>
void store_masks(u8* to, M m0, M m1, M m2, M m3) {
  const auto put = [to](std::size_t vector, auto mask) {
    store_mask<u8>(to + vector * lanes<u8>(), mask, AllLanes{});
  };
  if constexpr (sizeof(Lane) == 1) {
    put(0, m0);
    put(1, m1);
    put(2, m2);
    put(3, m3);
  } else if constexpr (sizeof(Lane) == 2) {
    put(0, mask_bytes(m0, m1));
    put(1, mask_bytes(m2, m3));
  } else if constexpr (sizeof(Lane) == 4) {
    put(0, mask_bytes(m0, m1, m2, m3));
  } else {
    store_mask<u16>(to, mask_bytes(mask_bytes(m0, m1), mask_bytes(m2, m3)),
                    FirstLanes{lanes<u16>()});
  }
}

// Floats

// These are the cheapest minimum and maximum. They keep a NaN in `b`, but the result for a NaN in
// `a` and the sign of a zero are unspecified.
template <class V>
V quick_min(V a, V b) {
  return min(a, b);
}
template <class V>
V quick_max(V a, V b) {
  return max(a, b);
}

// A NaN stays NaN.
template <class V>
V clamp(V v, LaneOf<V> low, LaneOf<V> high) {
  return quick_min(splat(high), quick_max(splat(low), v));
}

// This is the clamp that the semantics define, in which -0 is below +0. It also takes integers.
template <class V>
V limit(V v, V low, V high) {
  return min(max(v, low), high);
}

// Returns the size of one float with the sign of another. `size` must not have its sign bit set.
inline Vec<f32> with_sign_of(Vec<f32> size, Vec<f32> sign) {
  return as<f32>(bit_or(as<s32>(size), bit_and(as<s32>(sign), splat(kLowest<s32>))));
}

// Rounds toward zero and saturates. A NaN gives 0.
template <class V>
Vec<s32> saturate_to_int(V v) {
  return truncate_to_int(v);
}

#ifdef EW_HAS_UNSIGNED_CONVERSIONS
inline Vec<f32> unsigned_to_float(Vec<u32> v) { return to_float(v); }
#else
inline Vec<f32> unsigned_to_float(Vec<u32> v) {
  return fma(to_float(as<s32>(shift_right(v, 16))), splat(0x1p16F),
             to_float(as<s32>(bit_and(v, splat(0xFFFFU)))));
}

inline Vec<u32> saturate_to_unsigned(Vec<f32> x) {
  const auto large = le(splat(0x1p31F), x);
  const Vec<u32> rest =
      as<u32>(saturate_to_int(select(large, sub(x, splat(0x1p31F)), quick_max(splat(0.0F), x))));
  return select(large, add(rest, splat(1U << 31U)), rest);
}
#endif

template <class V>
V subtract_nearest_integer(V v) {
  return sub(v, round_even(v));
}

// Returns v * 2^exponent, rounded once, for v in [1/2, 2] and a whole exponent from -200 to 200.
template <class V>
V scale(V v, V exponent) {
  const Vec<s32> whole = truncate_to_int(exponent);
  const Vec<s32> half = shift_right(whole, 1);
  const auto power = [](Vec<s32> e) { return as<f32>(shift_left(add(e, splat(127)), 23)); };
  return mul(mul(v, power(half)), power(sub(whole, half)));
}

// Evaluates the polynomial c0 + x * (c1 + x * (...)).
template <class V, class... Rest>
V horner(V x, LaneOf<V> c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return splat(c0);
  else
    return fma(horner(x, rest...), x, splat(c0));
}

// Integers

// Returns the lowest value of the type in negative lanes, and the highest in the others.
template <class V>
V limit_by_sign(V v) {
  using T = LaneOf<V>;
  return bit_xor(shift_right(v, 8 * sizeof(T) - 1), splat(kHighest<T>));
}

template <class V>
V add_sat(V a, V b) {
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    const V sum = add(a, b);
    return select(lt(bit_and(bit_xor(a, sum), bit_xor(b, sum)), splat_as<V>(0)), limit_by_sign(a),
                  sum);
  } else {
    return add(min(a, bit_xor(b, splat_as<V>(-1))), b);
  }
}

template <class V>
V sub_sat(V a, V b) {
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    const V difference = sub(a, b);
    return select(lt(bit_and(bit_xor(a, b), bit_xor(a, difference)), splat_as<V>(0)),
                  limit_by_sign(a), difference);
  } else {
    return sub(max(a, b), b);
  }
}

template <class V, int side>
auto mul_wide(V a, V b, Side<side> which) {
  return mul(widen(a, which), widen(b, which));
}

template <class V, int side>
auto sub_wide(V a, V b, Side<side> which) {
  return sub(widen(a, which), widen(b, which));
}

// Returns v * fraction, rounded down. The fraction is in units of 2^-15 for s16 and 2^-31 for s32,
// and is at least -1/2 and below 1/2.
template <class V>
V mul_fraction(V v, LaneOf<V> fraction) {
  return mul_high(v, splat_as<V>(2 * fraction));
}

// Returns v * fraction / 2^31, rounded half up, for v below 2^29 in magnitude.
template <class V>
V mul_fraction_rounded(V v, s32 fraction) {
  return shift_right(add(mul_high(shift_left(v, 2), splat(fraction)), splat(1)), 1);
}

template <class V, int side>
Vec<s32> add_weighted(Vec<s32> sum, V x, s16 x_weight, V y, s16 y_weight, Side<side> which) {
  return add(add(sum, mul_wide(x, splat(x_weight), which)), mul_wide(y, splat(y_weight), which));
}

// Widens 8-bit or 16-bit lanes to s32, applies `f`, and saturates its results to `Out`.
template <class Out, class V, class F>
Vec<Out> in_s32_lanes(V a, V b, F f) {
  const auto side = [&](auto which) {
    if constexpr (sizeof(Out) == 2)
      return f(as<s32>(widen(a, which)), as<s32>(widen(b, which)));
    else
      return in_s32_lanes<s16>(widen(a, which), widen(b, which), f);
  };
  return narrow<Out>(side(kLeft), side(kRight));
}

}  // namespace ew::cpu::EW_TARGET
