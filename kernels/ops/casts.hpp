// Casts between types that are not quantized. The loop widens an integer as it loads it, and keeps
// the low bits as it stores one. An s64 is held as `Words`.
#pragma once

#include "kernels/loop/loop.hpp"
#include "kernels/ops/logic.hpp"

namespace ew::cpu::EW_TARGET {

template <class T>
concept Floating = OneOf<T, f32, Half, BFloat>;

// Drops the bits of `low_bits`, and sets the next one if any of them was set. A later rounding to
// at least two bits fewer then gives what it would have given for the original value.
template <class V>
V round_to_odd(V v, LaneOf<V> low_bits) {
  const V dropped = splat(low_bits);
  return bit_and(bit_or(v, add(bit_and(v, dropped), dropped)), splat_as<V>(~low_bits));
}

// The result is still to be rounded to `To`. Only for bf16 could rounding twice do harm, since any
// integer that f32 does not hold is infinite in f16.
template <class To, class V>
Vec<f32> word_to_float(V v) {
  if constexpr (OneOf<To, BFloat>) {
    constexpr u32 kBelowZero = std::is_signed_v<LaneOf<V>> ? 1U << 24U : 0;
    const auto fits = lt(add(as<u32>(v), splat(kBelowZero)), splat(kBelowZero + (1U << 24U)));
    v = select(fits, v, round_to_odd(v, 0xFF));
  }
  if constexpr (std::is_signed_v<LaneOf<V>>)
    return to_float(v);
  else
    return unsigned_to_float(v);
}

inline Words sign_extend(Vec<s32> v) { return make_words(as<u32>(v), as<u32>(shift_right(v, 31))); }

// Returns a mask of the s64 that an s32 does not hold.
inline auto exceeds_s32(Words words) {
  return ne(high_words(words), high_words(sign_extend(as<s32>(low_words(words)))));
}

// An s64 is made to fit an f64, and is then summed from three pieces that each fit an f32.
template <class To>
[[gnu::noinline, gnu::flatten]] static Vec<f32> large_s64_to_float(Vec<u32> low, Vec<u32> high) {
  low = select(lt(add(high, splat(1U << 21U)), splat(1U << 22U)), low, round_to_odd(low, 0x7FF));
  const Vec<u32> middle = bit_or(shift_left(high, 12), shift_right(low, 20));
  const auto side = [&](auto which) {
    const auto piece = [&](auto bits) { return widen(to_float(as<s32>(bits)), which); };
    const Vec<f64> upper = fma(piece(shift_right(as<s32>(high), 8)), splat(0x1p20),
                               piece(bit_and(middle, splat(0xFFFFFU))));
    const Vec<f64> sum = fma(upper, splat(0x1p20), piece(bit_and(low, splat(0xFFFFFU))));
    return OneOf<To, BFloat> ? as<f64>(round_to_odd(as<u64>(sum), (1U << 29U) - 1)) : sum;
  };
  return narrow(side(kLeft), side(kRight));
}

template <class To>
Vec<f32> s64_to_float(Words words) {
  if (any(exceeds_s32(words))) return large_s64_to_float<To>(low_words(words), high_words(words));
  return word_to_float<To>(as<s32>(low_words(words)));
}

inline Words float_to_s64(Vec<f32> x) {
  const Vec<f32> size = abs(x);
  if (!any(le(as<u32>(splat(0x1p31F)), as<u32>(size)))) return sign_extend(truncate_to_int(x));
  const Vec<f32> upper = round_down(mul(size, splat(0x1p-32F)));
  const Vec<u32> low = saturate_to_unsigned(fma(upper, splat(-0x1p32F), size));
  const Vec<u32> high = as<u32>(saturate_to_int(upper));
  // To negate, flip all bits and add one, which carries only if the low word is 0.
  const Vec<u32> sign = as<u32>(shift_right(as<s32>(x), 31));
  const Vec<u32> carry = select(eq(low, splat(0U)), sign, splat(0U));
  const auto saturates = le(splat(0x1p63F), size);
  return make_words(
      select(saturates, bit_xor(sign, splat(~0U)), sub(bit_xor(low, sign), sign)),
      select(saturates, bit_xor(sign, splat(~0U >> 1U)), sub(bit_xor(high, sign), carry)));
}

template <class To>
auto float_to_integer(Vec<f32> x) {
  if constexpr (OneOf<To, s64>) {
    return float_to_s64(x);
  } else if constexpr (OneOf<To, u32>) {
    return saturate_to_unsigned(x);
  } else if constexpr (OneOf<To, s32>) {
    return saturate_to_int(x);
  } else {
    // A NaN becomes 0 or the lowest s32, and the low bits of both are 0.
    return truncate_to_int(clamp(x, kLowest<To>, kHighest<To>));
  }
}

// Limits integers to the range of `To`, which is no wider than their lanes.
template <class To, class V>
V saturate_to(V v) {
  using Lane = LaneOf<V>;
  if constexpr (s64{kLowest<To>} > s64{kLowest<Lane>}) v = max(v, splat_as<V>(kLowest<To>));
  if constexpr (s64{kHighest<To>} < s64{kHighest<Lane>}) v = min(v, splat_as<V>(kHighest<To>));
  return v;
}

template <class To>
auto saturate_s64_to(Words words) {
  const Vec<s32> high = as<s32>(high_words(words));
  if constexpr (OneOf<To, u32>) {
    return select(eq(high, splat(0)), low_words(words),
                  as<u32>(bit_xor(shift_right(high, 31), splat(-1))));
  } else {
    return saturate_to<To>(
        select(exceeds_s32(words), limit_by_sign(high), as<s32>(low_words(words))));
  }
}

// A cast between integers works in lanes of the wider type, or of 32 bits if that is s64. The lanes
// have the sign of the input.
template <class From, class To>
constexpr auto cast_lane() {
  constexpr std::size_t kWider = sizeof(From) > sizeof(To) ? sizeof(From) : sizeof(To);
  using Bits = UnsignedOfSize<Floating<To> || kWider == 8 ? 4 : kWider>;
  if constexpr (Floating<From>)
    return f32{};
  else
    return std::conditional_t<std::is_signed_v<From>, Signed<Bits>, Bits>{};
}

// In memory a bool is a u8.
template <class T>
using InMemory = std::conditional_t<OneOf<T, bool>, u8, T>;

template <class From, class To, Overflow policy>
struct CastStep
    : VectorStep<decltype(cast_lane<From, To>()), InMemory<From>, void, InMemory<To>, false> {
  template <class V>
  auto operator()(V a) const {
    if constexpr (OneOf<From, bool>) a = zero_or_one(a);
    if constexpr (OneOf<To, bool>)
      return is_not_zero(a);
    else if constexpr (Floating<To>)
      return to_floats(a);
    else
      return to_integers(a);
  }

 private:
  template <class V>
  static auto is_not_zero(V a) {
    if constexpr (OneOf<From, s64>)
      return zero_or_one(bit_or(low_words(a), high_words(a)));
    else if constexpr (Floating<From>)
      return zero_or_one(as<u32>(abs(a)));
    else
      return zero_or_one(a);
  }

  template <class V>
  static Vec<f32> to_floats(V a) {
    if constexpr (Floating<From>)
      return a;
    else if constexpr (OneOf<From, s64>)
      return s64_to_float<To>(a);
    else if constexpr (sizeof(From) == 4)
      return word_to_float<To>(a);
    else
      return to_float(as<s32>(a));
  }

  template <class V>
  static auto to_integers(V a) {
    constexpr bool kSaturates = policy == Overflow::saturate;
    if constexpr (Floating<From>)
      return float_to_integer<To>(a);
    else if constexpr (OneOf<From, s64> && kSaturates)
      return saturate_s64_to<To>(a);
    else if constexpr (OneOf<From, s64>)
      return low_words(a);
    else if constexpr (OneOf<To, s64>)
      return std::is_signed_v<From> ? sign_extend(as<s32>(a)) : make_words(as<u32>(a), splat(0U));
    else
      return kSaturates ? saturate_to<To>(a) : a;
  }
};

}  // namespace ew::cpu::EW_TARGET
