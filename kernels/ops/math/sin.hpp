// The sine and the cosine.
#pragma once

#include "kernels/ops/math/exp_parts.hpp"

namespace ew::cpu::EW_TARGET {

inline constexpr f32 kLargestReducible = 0x1p20F;
inline constexpr f32 kNoFraction = 0x1.8p23F;  // Adding this leaves a whole number in the low bits.
inline constexpr f32 kInversePi = 0x1.45f306p-2F;
inline constexpr f32 kPiParts[] = {0x1.921fb6p1F, -0x1.777a5cp-24F, -0x1.ee59dap-49F};

// Replaces the lanes that are too large for three-part reduction, and no others.
template <bool cosine>
[[gnu::noinline]] static Vec<f32> replace_large_lanes(Vec<f32> x, Vec<f32> reduced) {
  f32 inputs[kMaxVectorBytes / sizeof(f32)];
  f32 results[kMaxVectorBytes / sizeof(f32)];
  store(inputs, x, AllLanes{});
  store(results, reduced, AllLanes{});
  for (std::size_t lane = 0; lane < lanes<f32>(); ++lane) {
    if (__builtin_fabsf(inputs[lane]) > kLargestReducible) {
      results[lane] =
          static_cast<f32>(cosine ? __builtin_cos(inputs[lane]) : __builtin_sin(inputs[lane]));
    }
  }
  return load_as<f32>(results, AllLanes{});
}

// The sine of every f32; lanes above 2^20 in size take a slow path. Worst error: 1.96 ULP, at
// 0x1.f76c94p+19.
//
// |x| = n pi + r + tail, and sin |x| = (-1)^n sin(r + tail). Constants: coefficients.sollya.
inline Vec<f32> sin(Vec<f32> x) {
  const Vec<f32> size = abs(x);
  const Vec<f32> shifted = fma(size, splat(kInversePi), splat(kNoFraction));
  const Vec<f32> n = sub(shifted, splat(kNoFraction));
  const Vec<f32> r = fma(n, splat(-kPiParts[1]), fma(n, splat(-kPiParts[0]), size));
  // The tail is below 2^-29, so it needs no cosine factor, and adding it last saves a rounding.
  const Vec<f32> tail = mul(n, splat(-kPiParts[2]));
  const Vec<f32> r2 = mul(r, r);
  const Vec<f32> p = horner(r2, -0x1.55554ap-3F, 0x1.110e7cp-7F, -0x1.9f5e4p-13F, 0x1.5cb19ap-19F);
  const Vec<f32> sine = add(r, fma(mul(r2, r), p, tail));

  const Vec<u32> sign =
      bit_xor(shift_left(as<u32>(shifted), 31), bit_xor(as<u32>(x), as<u32>(size)));
  const Vec<f32> result = as<f32>(bit_xor(as<u32>(sine), sign));
  if (any(lt(splat(kLargestReducible), size))) [[unlikely]]
    return replace_large_lanes<false>(x, result);
  return result;
}

struct Sin : OpDefaults {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> a) {
    return sin(a);
  }
  static f64 table_entry(f64 x) { return __builtin_sin(x); }
};

// |x| = (n - 1/2) pi + r, and cos x = (-1)^n sin r. Lanes above 2^20 in size take a slow path.
// Coefficients: activations.sollya. Worst error: 2.00 ULP, at 0x1.d8ac4ep-4.
struct Cos : LongFunction {
  template <class Stored>
  static Vec<f32> floats(Vec<f32> x) {
    const Vec<f32> size = abs(x);
    const Vec<f32> shifted = add(horner(size, 0.5F, kInversePi), splat(kNoFraction));
    const Vec<f32> turns = sub(sub(shifted, splat(kNoFraction)), splat(0.5F));
    const Vec<f32> r = fma(turns, splat(-kPiParts[1]), fma(turns, splat(-kPiParts[0]), size));
    const Vec<f32> r2 = mul(r, r);
    const Vec<f32> p = horner(r2, -0x1.555556p-3F, 0x1.11112ap-7F, -0x1.a01e56p-13F,
                              0x1.7205e8p-19F, -0x1.a3e758p-26F);
    const Vec<f32> sine = clamp(add(r, fma(mul(r2, r), p, mul(turns, splat(-kPiParts[2])))), -1, 1);
    const Vec<f32> result = as<f32>(bit_xor(as<u32>(sine), shift_left(as<u32>(shifted), 31)));
    if (any(lt(splat(kLargestReducible), size))) [[unlikely]]
      return replace_large_lanes<true>(x, result);
    return result;
  }
  static f64 table_entry(f64 x) { return __builtin_cos(x); }
};

}  // namespace ew::cpu::EW_TARGET
