// Loading, rounding and storing bf16, which is the upper half of an f32.
#pragma once

#include "kernels/simd/simd.hpp"

namespace ew::cpu::EW_TARGET {

inline Vec<u32> upper_halves(Vec<u32> bits) { return bit_and(bits, splat(0xFFFF0000U)); }

// Returns words whose upper halves are the nearest bf16. A NaN must have a lower half of 0, as any
// has that arithmetic makes from bf16 inputs.
inline Vec<u32> round_upper_halves(Vec<f32> v) {
  const Vec<u32> bits = as<u32>(v);
  return add(add(bits, splat(0x7FFFU)), bit_and(shift_right(bits, 16), splat(1U)));
}

// Rounds f32 lanes to the precision of the type in memory. Other lanes have that precision already.
template <class Stored, class V>
V round_to(V v) {
  if constexpr (OneOf<Stored, Half>)
    return round_to_half(v);
  else if constexpr (OneOf<Stored, BFloat>)
    return as<f32>(upper_halves(round_upper_halves(v)));
  else
    return v;
}

inline Vec<f32> splat(BFloat value) { return as<f32>(splat(static_cast<u32>(value) << 16U)); }

template <class Lane, class Part>
Vec<f32> load_as(const BFloat* from, Part part) {
  return as<f32>(shift_left(load_as<u32>(reinterpret_cast<const u16*>(from), part), 16));
}

// This takes any NaN.
template <class V, class Part>
void store(BFloat* to, V v, Part part) {
#ifdef EW_HAS_BFLOAT_CONVERSION
  if (converts_to_bfloat_exactly(v)) [[likely]]
    return store_packed<kBytes / 2>(to, to_bfloat(v), part);
#endif
  const Vec<u32> rounded = select(eq(v, v), round_upper_halves(v), splat(0x7FC00000U));
  store(reinterpret_cast<u16*>(to), shift_right(rounded, 16), part);
}

}  // namespace ew::cpu::EW_TARGET
