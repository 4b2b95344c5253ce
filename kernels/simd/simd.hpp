// The vector vocabulary of the target being compiled: free functions on raw vectors, since SVE's
// cannot be members or have operators. docs/kernels.md lists it.
//
// The functions here are composed from an instruction set's own. Where it has a better one, its
// overload is the more specific, and wins.
#pragma once

#include "kernels/quantized/params.hpp"

#if defined(EW_SIMD_SVE)
#include "kernels/simd/sve.hpp"
#elif defined(EW_SIMD_NEON)
#include "kernels/simd/neon.hpp"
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

// A constant of the same lane type as `V`.
template <class V, class Number>
V like(Number value) {
  return splat(static_cast<LaneOf<V>>(value));
}

// Bytes in s16 lanes. On Arm, where loads are scarcer than shuffles, two whole vectors share a
// load.
template <class Part>
Vec<s16> load_by_twos(const u8* row, std::size_t i, Part part) {
#ifdef __aarch64__
  if constexpr (OneOf<Part, Whole>)
    return unpack(load_as<u8>(row + (part.second ? i - lanes<s16>() : i), part), part.second);
#endif
  return load_as<s16>(row + i, part);
}

// Four whole masks, as whole vectors of bytes.
template <class Lane, class M>
void store_masks(u8* to, M m0, M m1, M m2, M m3) {
  const auto put = [to](std::size_t vector, auto mask) {
    store_mask<u8>(to + vector * lanes<u8>(), mask, Whole{});
  };
  if constexpr (sizeof(Lane) == 1) {
    put(0, m0);
    put(1, m1);
    put(2, m2);
    put(3, m3);
  } else if constexpr (sizeof(Lane) == 2) {
    put(0, mask_bytes(m0, m1));
    put(1, mask_bytes(m2, m3));
  } else {
    put(0, mask_bytes(m0, m1, m2, m3));
  }
}

// Floats

// A NaN in `b` is kept. A NaN in `a`, and the sign of a zero, are unspecified.
template <class V>
V quick_min(V a, V b) {
  return min(a, b);
}
template <class V>
V quick_max(V a, V b) {
  return max(a, b);
}

// Keeps NaN.
template <class V>
V clamp(V v, LaneOf<V> low, LaneOf<V> high) {
  return quick_min(splat(high), quick_max(splat(low), v));
}

template <class V>
V less_nearest_integer(V v) {
  return sub(v, round_even(v));
}

// v * 2^exponent, rounded once, for v in [1/2, 2] and a whole exponent within 200 of zero.
template <class V>
V scale(V v, V exponent) {
  const Vec<s32> whole = truncate_to_int(exponent);
  const Vec<s32> half = shift_right(whole, 1);
  const auto power = [](Vec<s32> e) { return as<f32>(shift_left(add(e, splat(127)), 23)); };
  return mul(mul(v, power(half)), power(sub(whole, half)));
}

// c0 + x * (c1 + x * (...)).
template <class V, class... Rest>
V horner(V x, LaneOf<V> c0, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return splat(c0);
  else
    return fma(horner(x, rest...), x, splat(c0));
}

// Integers

// The limit on the side of each lane's sign.
template <class V>
V limit_by_sign(V v) {
  using T = LaneOf<V>;
  return bit_xor(shift_right(v, 8 * sizeof(T) - 1), splat(kHighest<T>));
}

template <class V>
V add_sat(V a, V b) {
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    const V sum = add(a, b);
    return select(lt(bit_and(bit_xor(a, sum), bit_xor(b, sum)), like<V>(0)), limit_by_sign(a), sum);
  } else {
    return add(min(a, bit_xor(b, like<V>(-1))), b);
  }
}

template <class V>
V sub_sat(V a, V b) {
  if constexpr (std::is_signed_v<LaneOf<V>>) {
    const V difference = sub(a, b);
    return select(lt(bit_and(bit_xor(a, b), bit_xor(a, difference)), like<V>(0)), limit_by_sign(a),
                  difference);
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

// v * fraction, rounded down. The fraction is in units of 2^-15 or 2^-31, from -1/2 to under 1/2.
template <class V>
V mul_fraction(V v, LaneOf<V> fraction) {
  return mul_high(v, like<V>(2 * fraction));
}

// v * fraction / 2^31, rounded half up, for v under 2^29 in size.
template <class V>
V mul_fraction_rounded(V v, s32 fraction) {
  return shift_right(add(mul_high(shift_left(v, 2), splat(fraction)), splat(1)), 1);
}

template <class V, int side>
Vec<s32> add_weighted(Vec<s32> sum, V x, s16 x_weight, V y, s16 y_weight, Side<side> which) {
  return add(add(sum, mul_wide(x, splat(x_weight), which)), mul_wide(y, splat(y_weight), which));
}

// One side of the weighted sum of 8-bit codes that are already in 16-bit lanes.
template <class V, int side>
Vec<s32> weigh(const Weights& weights, V u, V v, Side<side> which) {
  const Vec<s32> with_u = add(splat(weights.bias), mul(as<s32>(widen(u, which)), splat(weights.a)));
  return add(with_u, mul(as<s32>(widen(v, which)), splat(weights.b)));
}

// Fixed-point sums, whose whole parts fit 16 bits. `left` and `right` are the sides of one vector.

template <class V>
Vec<s16> whole_parts(Guard guard, V left, V right) {
  return as<s16>(
      high_halves(shift_right(left, guard.shift - 16), shift_right(right, guard.shift - 16)));
}

template <class V>
Vec<u16> fractions(Guard guard, V left, V right) {
  return low_halves(shift_right(left, guard.shift - 16), shift_right(right, guard.shift - 16));
}

template <class V>
auto below_window(Guard guard, V fraction) {
  return lt(fraction, like<V>(guard.window >> (guard.shift - 16)));
}

template <class V>
auto in_window(Guard guard, V left, V right) {
  return below_window(guard, fractions(guard, left, right));
}

template <class V>
bool any_in_window(Guard guard, V s0, V s1, V s2, V s3) {
  return any(below_window(guard, min(fractions(guard, s0, s1), fractions(guard, s2, s3))));
}

// Applies `f` to 8- or 16-bit lanes as s32 ones, and saturates its results to `Out`.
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
