#pragma once

#include "kernels/ops/op_defaults.hpp"

namespace ew::cpu::EW_TARGET {

inline constexpr f32 kLargestReducible = 0x1p20F;

// Replaces the lanes that are too large for three-part reduction, and no others.
[[gnu::noinline]] static inline Vec<f32> replace_large_sines(Vec<f32> x, Vec<f32> sines) {
  f32 inputs[kMaxVectorBytes / sizeof(f32)];
  f32 results[kMaxVectorBytes / sizeof(f32)];
  store(inputs, x, AllLanes{});
  store(results, sines, AllLanes{});
  for (std::size_t lane = 0; lane < lanes<f32>(); ++lane) {
    if (__builtin_fabsf(inputs[lane]) > kLargestReducible) {
      results[lane] = static_cast<f32>(__builtin_sin(inputs[lane]));
    }
  }
  return load_as<f32>(results, AllLanes{});
}

// The sine of every f32; lanes above 2^20 in size take a slow path. Worst error: 1.96 ULP, at
// 0x1.f76c94p+19.
//
// |x| = n pi + r + tail, and sin |x| = (-1)^n sin(r + tail). Constants: coefficients.sollya.
inline Vec<f32> sin(Vec<f32> x) {
  constexpr f32 kNoFraction = 0x1.8p23F;  // Adding this leaves a whole number in the low bits.
  const Vec<f32> size = abs(x);
  const Vec<f32> shifted = fma(size, splat(0x1.45f306p-2F), splat(kNoFraction));
  const Vec<f32> n = sub(shifted, splat(kNoFraction));
  const Vec<f32> r = fma(n, splat(0x1.777a5cp-24F), fma(n, splat(-0x1.921fb6p1F), size));
  // The tail is below 2^-29, so it needs no cosine factor, and adding it last saves a rounding.
  const Vec<f32> tail = mul(n, splat(0x1.ee59dap-49F));
  const Vec<f32> r2 = mul(r, r);
  const Vec<f32> p = horner(r2, -0x1.55554ap-3F, 0x1.110e7cp-7F, -0x1.9f5e4p-13F, 0x1.5cb19ap-19F);
  const Vec<f32> sine = add(r, fma(mul(r2, r), p, tail));

  const Vec<u32> sign =
      bit_xor(shift_left(as<u32>(shifted), 31), bit_xor(as<u32>(x), as<u32>(size)));
  const Vec<f32> result = as<f32>(bit_xor(as<u32>(sine), sign));
  if (any(lt(splat(kLargestReducible), size))) [[unlikely]]
    return replace_large_sines(x, result);
  return result;
}

struct Sin : OpDefaults {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> a) {
    return sin(a);
  }
  static f64 table_entry(f64 x) { return __builtin_sin(x); }
};

}  // namespace ew::cpu::EW_TARGET
