// The first step of dequantizing, which is exact.
#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

inline Vec<f32> subtract_zero_point(Vec<s32> codes, s32 zero_point) {
  return to_float(sub(codes, splat(zero_point)));
}

// This form takes 8-bit codes, and returns one side of them in 16-bit lanes.
template <class T, int side>
Vec<s16> subtract_zero_point(Vec<T> codes, s32 zero_point, Side<side> which) {
#ifdef __x86_64__
  // x86 has no widening subtraction, and widens unsigned bytes more cheaply than signed ones. So
  // the codes and the zero point are both counted from the lowest code.
  const Vec<u16> from_lowest = widen(as<u8>(bit_xor(codes, splat(kLowest<T>))), which);
  return sub(as<s16>(from_lowest), splat(static_cast<s16>(zero_point - kLowest<T>)));
#else
  return as<s16>(sub_wide(codes, splat(static_cast<T>(zero_point)), which));
#endif
}

// This form returns one side of one `half` of 8-bit codes, in f32 lanes.
template <class T, class Outer, class Inner>
Vec<f32> steps_in_f32(Vec<T> codes, s32 zero_point, Outer half, Inner which) {
#ifdef __x86_64__
  // With the upper half of 2^23 beside it, a code is already a float.
  const Vec<u16> from_lowest = widen(as<u8>(bit_xor(codes, splat(kLowest<T>))), half);
  return sub(as<f32>(interleave(from_lowest, splat<u16>(0x4B00), which)),
             to_float(splat(0x800000 + zero_point - kLowest<T>)));
#else
  return to_float(widen(subtract_zero_point<T>(codes, zero_point, half), which));
#endif
}

}  // namespace ew::cpu::EW_TARGET
