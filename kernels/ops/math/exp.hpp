#pragma once

#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

// Adding this rounds an f32 to a whole number, and leaves that number in the low bits.
inline constexpr f32 kExpShift = 0x1.8p23F;

// Calls `use(e^r, n + kExpShift)`, where x = n ln 2 + r and |r| <= ln 2 / 2.
// Coefficients: coefficients.sollya.
template <class Use>
Vec<f32> with_exp_parts(Vec<f32> x, Use use) {
  constexpr f32 kLog2E = 0x1.715476p0F;
  constexpr f32 kLn2High = 0x1.62e43p-1F;   // ln 2 rounded to f32,
  constexpr f32 kLn2Low = -0x1.05c61p-29F;  // and what that leaves.
  const Vec<f32> shifted = fma(x, splat(kLog2E), splat(kExpShift));
  const Vec<f32> n = sub(shifted, splat(kExpShift));
  const Vec<f32> r = fma(n, splat(-kLn2Low), fma(n, splat(-kLn2High), x));
  return use(
      horner(r, 1.0F, 0x1.fffff6p-1F, 0x1.fffdc4p-2F, 0x1.555a8p-3F, 0x1.573afep-5F, 0x1.0fa0ap-7F),
      shifted);
}

// Below this the result is 0. Attention masks make many such inputs, and underflow is slow.
inline constexpr f32 kExpOfNothing = -104;

inline Vec<f32> exp_full_range(Vec<f32> x) {
  const auto vanishes = lt(x, splat(kExpOfNothing));
  // At 89 the result is already infinite.
  const Vec<f32> limited = select(vanishes, splat(0.0F), quick_min(splat(89.0F), x));
  return select(vanishes, splat(0.0F),
                with_exp_parts(limited, [](Vec<f32> mantissa, Vec<f32> shifted) {
                  return scale(mantissa, sub(shifted, splat(kExpShift)));
                }));
}

[[gnu::noinline, gnu::flatten]] static inline Vec<f32> exp_out_of_line(Vec<f32> x) {
  return exp_full_range(x);
}

// e^x for every f32, all in vector code. Worst error: 1.99 ULP, at 0x1.da34ccp+4.
inline Vec<f32> exp(Vec<f32> x) {
  if constexpr (kHasScale) return exp_full_range(x);
  // While the result is normal, scaling is an addition to its exponent field.
  const Vec<f32> usual = with_exp_parts(x, [](Vec<f32> mantissa, Vec<f32> shifted) {
    return as<f32>(add(as<s32>(mantissa), shift_left(as<s32>(shifted), 23)));
  });
  const auto is_far = [](Vec<f32> v) { return any(lt(as<s32>(splat(87.0F)), as<s32>(abs(v)))); };
  if (!is_far(x)) [[likely]]
    return usual;
  const auto vanishes = lt(x, splat(kExpOfNothing));
  if (is_far(select(vanishes, splat(0.0F), x))) return exp_out_of_line(x);
  return select(vanishes, splat(0.0F), usual);
}

struct Exp : OpDefaults {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> a) {
    return exp(a);
  }
  static f64 table_entry(f64 x) { return __builtin_exp(x); }
};

}  // namespace ew::cpu::EW_TARGET
