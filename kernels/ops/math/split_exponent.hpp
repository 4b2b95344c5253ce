// Splitting a positive f32 into a significand and an exponent, for log and pow.
#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

inline constexpr f32 kInfinity = std::numeric_limits<f32>::infinity();
inline constexpr f32 kNaN = std::numeric_limits<f32>::quiet_NaN();

// Returns a mask of the lanes that are negative, zero, subnormal, infinite or NaN.
inline auto not_positive_normal(Vec<f32> x) {
  return lt(add(as<s32>(x), splat(0x00800000)), splat(0x01000000));
}

// Calls `use(m, e)`, where x = m 2^e and low <= m < 2 low, for a positive normal x.
template <class Use>
auto split_normal(Vec<f32> x, f32 low, Use use) {
  const Vec<s32> above = sub(as<s32>(x), as<s32>(splat(low)));
  const Vec<s32> m = add(bit_and(above, splat(0x007FFFFF)), as<s32>(splat(low)));
  return use(as<f32>(m), to_float(shift_right(above, 23)));
}

// This form also takes subnormals. Normal lanes get the same m and e as above.
template <class Use>
auto split_positive(Vec<f32> x, f32 low, Use use) {
  const auto subnormal = lt(x, splat(0x1p-126F));
  return split_normal(
      select(subnormal, mul(x, splat(0x1p23F)), x), low,
      [&](Vec<f32> m, Vec<f32> e) { return use(m, select(subnormal, sub(e, splat(23.0F)), e)); });
}

}  // namespace ew::cpu::EW_TARGET
