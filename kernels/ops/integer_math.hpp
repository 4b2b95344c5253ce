// The longer pieces of integer arithmetic that the ops in arithmetic.hpp use.
#pragma once

#include "ew/types.hpp"
#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

// Only SVE divides 64-bit lanes, or gives the high halves of their products. NEON does not multiply
// them at all.
constexpr bool is_scalar_in_s64([[maybe_unused]] Op op, [[maybe_unused]] Overflow policy) {
#if defined(EW_SIMD_SVE)
  return false;
#elif defined(EW_SIMD_NEON)
  return op == Op::div || op == Op::mul;
#else
  return op == Op::div || (op == Op::mul && policy == Overflow::saturate);
#endif
}

template <class V>
V mul_sat(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) == 8 && is_scalar_in_s64(Op::mul, Overflow::saturate)) {
    return lane_by_lane(a, b, [](s64 x, s64 y) {
      s64 product = 0;
      return __builtin_mul_overflow(x, y, &product) ? ((x ^ y) >> 63) ^ kHighest<s64> : product;
    });
  } else if constexpr (sizeof(T) < 4) {
    return narrow<T>(mul_wide(a, b, kLeft), mul_wide(a, b, kRight));
  } else if constexpr (std::is_signed_v<T>) {
    const V low = mul(a, b);
    const V high = mul_high(a, b);
    return select(eq(high, shift_right(low, 8 * sizeof(T) - 1)), low, limit_by_sign(high));
  } else {
    return select(eq(mul_high(a, b), splat_as<V>(0)), mul(a, b), splat(kHighest<T>));
  }
}

template <class V>
V squared_diff_sat(V a, V b) {
  using T = LaneOf<V>;
  using U = Unsigned<T>;
  constexpr U kLargestRoot = [] {
    u64 root = 0;
    for (u64 bit = 1U << 15U; bit != 0; bit /= 2) {
      if ((root + bit) * (root + bit) <= kHighest<T>) root += bit;
    }
    return static_cast<U>(root);
  }();
  const Vec<U> distance = as<U>(sub(max(a, b), min(a, b)));
  return select(le(distance, splat(kLargestRoot)), as<T>(mul(distance, distance)),
                splat(kHighest<T>));
}

// Returns a / b, truncated. The caller must replace the lanes where b is 0, and those where b is
// the one divisor whose quotient may not fit in s32 or in the type: -1 for signed types, and 1 for
// u32.
template <class V>
V ordinary_quotient(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) == 8 && is_scalar_in_s64(Op::div, Overflow::wrap)) {
    return lane_by_lane(a, b, [](s64 x, s64 y) { return x / (y == 0 || y == -1 ? 1 : y); });
  } else if constexpr (sizeof(T) >= 4) {
    return div(a, b);
  } else {
    // A quotient that is not whole is at least 2^-16 of itself from a whole number, which is far
    // more than f32's rounding moves it.
    return in_s32_lanes<T>(a, b, [](Vec<s32> x, Vec<s32> y) {
      return truncate_to_int(div(to_float(x), to_float(y)));
    });
  }
}

}  // namespace ew::cpu::EW_TARGET
