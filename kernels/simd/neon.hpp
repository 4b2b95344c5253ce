// What NEON has on both 32-bit and 64-bit Arm. neon64.hpp and neon32.hpp add the rest.
#pragma once

#include <arm_neon.h>

#include "kernels/simd/unmasked.hpp"

#ifndef __aarch64__
#include "kernels/simd/neon32_intrinsics.hpp"
#endif

namespace ew::cpu::EW_TARGET {

// Masks

template <class V>
V select(Vec<u8> mask, V yes, V no) {
  return as<LaneOf<V>>(vbslq_u8(mask, as<u8>(yes), as<u8>(no)));
}

// Packs two masks into one whose lanes are half as wide, or four masks of 32-bit lanes into one of
// byte lanes.
inline Vec<u8> mask_bytes(Vec<u8> m0, Vec<u8> m1) { return vuzp1q_u8(m0, m1); }
inline Vec<u8> mask_bytes(Vec<u8> m0, Vec<u8> m1, Vec<u8> m2, Vec<u8> m3) {
  return mask_bytes(mask_bytes(m0, m1), mask_bytes(m2, m3));
}

// Floats

inline Vec<f32> fma(Vec<f32> a, Vec<f32> b, Vec<f32> c) { return vfmaq_f32(c, a, b); }
inline Vec<f32> abs(Vec<f32> v) { return vabsq_f32(v); }
inline Vec<s32> truncate_to_int(Vec<f32> v) { return vcvtq_s32_f32(v); }
inline Vec<f32> min(Vec<f32> a, Vec<f32> b) { return vminq_f32(a, b); }
inline Vec<f32> max(Vec<f32> a, Vec<f32> b) { return vmaxq_f32(a, b); }

#define EW_HAS_UNSIGNED_CONVERSIONS
inline Vec<u32> saturate_to_unsigned(Vec<f32> v) { return vcvtq_u32_f32(v); }

inline constexpr bool kHasScale = false;
inline constexpr int kRsqrtEstimateBits = 8;
inline Vec<f32> rsqrt_estimate(Vec<f32> v) { return vrsqrteq_f32(v); }

inline Vec<f32> from_half(Vec<u8, 8> v) { return vcvt_f32_f16(vreinterpret_f16_u8(v)); }
inline Vec<u8, 8> to_half(Vec<f32> v) { return vreinterpret_u8_f16(vcvt_f16_f32(v)); }

// Integers

inline Vec<s8> abs(Vec<s8> v) { return as<s8>(vabdq_s8(v, Vec<s8>{})); }
inline Vec<s16> abs(Vec<s16> v) { return as<s16>(vabdq_s16(v, Vec<s16>{})); }
inline Vec<s32> abs(Vec<s32> v) { return as<s32>(vabdq_s32(v, Vec<s32>{})); }
inline Vec<s64> abs(Vec<s64> v) { return select(lt(v, Vec<s64>{}), neg(v), v); }

inline Vec<s8> add_sat(Vec<s8> a, Vec<s8> b) { return vqaddq_s8(a, b); }
inline Vec<u8> add_sat(Vec<u8> a, Vec<u8> b) { return vqaddq_u8(a, b); }
inline Vec<s16> add_sat(Vec<s16> a, Vec<s16> b) { return vqaddq_s16(a, b); }
inline Vec<u16> add_sat(Vec<u16> a, Vec<u16> b) { return vqaddq_u16(a, b); }
inline Vec<s32> add_sat(Vec<s32> a, Vec<s32> b) { return vqaddq_s32(a, b); }
inline Vec<u32> add_sat(Vec<u32> a, Vec<u32> b) { return vqaddq_u32(a, b); }
inline Vec<s64> add_sat(Vec<s64> a, Vec<s64> b) { return vqaddq_s64(a, b); }
inline Vec<s8> sub_sat(Vec<s8> a, Vec<s8> b) { return vqsubq_s8(a, b); }
inline Vec<u8> sub_sat(Vec<u8> a, Vec<u8> b) { return vqsubq_u8(a, b); }
inline Vec<s16> sub_sat(Vec<s16> a, Vec<s16> b) { return vqsubq_s16(a, b); }
inline Vec<u16> sub_sat(Vec<u16> a, Vec<u16> b) { return vqsubq_u16(a, b); }
inline Vec<s32> sub_sat(Vec<s32> a, Vec<s32> b) { return vqsubq_s32(a, b); }
inline Vec<u32> sub_sat(Vec<u32> a, Vec<u32> b) { return vqsubq_u32(a, b); }
inline Vec<s64> sub_sat(Vec<s64> a, Vec<s64> b) { return vqsubq_s64(a, b); }

inline Vec<s32> mul_high(Vec<s32> a, Vec<s32> b) {
  return vuzp2q_s32(as<s32>(vmull_s32(vget_low_s32(a), vget_low_s32(b))),
                    as<s32>(vmull_high_s32(a, b)));
}
inline Vec<u32> mul_high(Vec<u32> a, Vec<u32> b) {
  return vuzp2q_u32(as<u32>(vmull_u32(vget_low_u32(a), vget_low_u32(b))),
                    as<u32>(vmull_high_u32(a, b)));
}

inline constexpr bool kRoundingMultiplyIsFast = true;
inline Vec<s16> mul_fraction(Vec<s16> v, s16 fraction) { return vqdmulhq_s16(v, splat(fraction)); }
inline Vec<s32> mul_fraction(Vec<s32> v, s32 fraction) { return vqdmulhq_s32(v, splat(fraction)); }
inline Vec<s32> mul_fraction_rounded(Vec<s32> v, s32 fraction) {
  return vqrdmulhq_s32(v, splat(fraction));
}

// Widens the first integers of type `T` to lanes of `size` bytes.
template <std::size_t size, class T>
Vec<u8> extend(Vec<u8, 8> v) {
  if constexpr (size == 4 * sizeof(T))
    return extend<size, Wider<T>>(vget_low_u8(extend<2, T>(v)));
  else if constexpr (OneOf<T, s8>)
    return as<u8>(vmovl_s8(vreinterpret_s8_u8(v)));
  else if constexpr (OneOf<T, u8>)
    return as<u8>(vmovl_u8(v));
  else if constexpr (OneOf<T, s16>)
    return as<u8>(vmovl_s16(vreinterpret_s16_u8(v)));
  else
    return as<u8>(vmovl_u16(vreinterpret_u16_u8(v)));
}

// Packs the low `size` bytes of each lane into the first bytes of the result.
template <std::size_t size, class V>
Vec<u8, 8> truncate(V v) {
  if constexpr (sizeof(LaneOf<V>) == 2)
    return vmovn_u16(as<u16>(v));
  else if constexpr (size == 2)
    return vreinterpret_u8_u16(vmovn_u32(as<u32>(v)));
  else
    return vqtbl1_u8(as<u8>(v), vcreate_u8(0x0C080400));
}

// This zips with zeros because more of the CPU's pipelines can zip than can extend.
inline Vec<s16> unpack(Vec<u8> v, bool high) {
  return as<s16>(high ? vzip2q_u8(v, Vec<u8>{}) : vzip1q_u8(v, Vec<u8>{}));
}

template <Integers V, int side>
Vec<Wider<LaneOf<V>>> widen(V v, Side<side>) {
  using T = LaneOf<V>;
  if constexpr (OneOf<T, s8>)
    return side == 0 ? vmovl_s8(vget_low_s8(v)) : vmovl_high_s8(v);
  else if constexpr (OneOf<T, u8>)
    return side == 0 ? vmovl_u8(vget_low_u8(v)) : vmovl_high_u8(v);
  else if constexpr (OneOf<T, s16>)
    return side == 0 ? vmovl_s16(vget_low_s16(v)) : vmovl_high_s16(v);
  else
    return side == 0 ? vmovl_u16(vget_low_u16(v)) : vmovl_high_u16(v);
}

template <int side>
Vec<s16> sub_wide(Vec<s8> a, Vec<s8> b, Side<side>) {
  return side == 0 ? vsubl_s8(vget_low_s8(a), vget_low_s8(b)) : vsubl_high_s8(a, b);
}
template <int side>
Vec<u16> sub_wide(Vec<u8> a, Vec<u8> b, Side<side>) {
  return side == 0 ? vsubl_u8(vget_low_u8(a), vget_low_u8(b)) : vsubl_high_u8(a, b);
}

template <class T, Integers V>
Vec<T> narrow(V left, V right) {
  constexpr bool kFromSigned = std::is_signed_v<LaneOf<V>>;
  if constexpr (OneOf<T, s8>)
    return vqmovn_high_s16(vqmovn_s16(left), right);
  else if constexpr (OneOf<T, s16>)
    return vqmovn_high_s32(vqmovn_s32(left), right);
  else if constexpr (OneOf<T, u8> && kFromSigned)
    return vqmovun_high_s16(vqmovun_s16(left), right);
  else if constexpr (OneOf<T, u8>)
    return vqmovn_high_u16(vqmovn_u16(left), right);
  else if constexpr (kFromSigned)
    return vqmovun_high_s32(vqmovun_s32(left), right);
  else
    return vqmovn_high_u32(vqmovn_u32(left), right);
}

inline Vec<u16> low_halves(Vec<s32> left, Vec<s32> right) {
  return vuzp1q_u16(as<u16>(left), as<u16>(right));
}
inline Vec<u8> low_halves(Vec<s16> left, Vec<s16> right) {
  return vuzp1q_u8(as<u8>(left), as<u8>(right));
}
inline Vec<u8> low_bytes(Vec<s32> v0, Vec<s32> v1, Vec<s32> v2, Vec<s32> v3) {
  return low_halves(as<s16>(low_halves(v0, v1)), as<s16>(low_halves(v2, v3)));
}
inline Vec<u16> high_halves(Vec<s32> left, Vec<s32> right) {
  return vuzp2q_u16(as<u16>(left), as<u16>(right));
}

// Long multiplication

template <Integers V, int side>
Vec<Wider<LaneOf<V>>> mul_wide(V a, V b, Side<side>) {
  using T = LaneOf<V>;
  if constexpr (OneOf<T, s8>)
    return side == 0 ? vmull_s8(vget_low_s8(a), vget_low_s8(b)) : vmull_high_s8(a, b);
  else if constexpr (OneOf<T, u8>)
    return side == 0 ? vmull_u8(vget_low_u8(a), vget_low_u8(b)) : vmull_high_u8(a, b);
  else if constexpr (OneOf<T, s16>)
    return side == 0 ? vmull_s16(vget_low_s16(a), vget_low_s16(b)) : vmull_high_s16(a, b);
  else
    return side == 0 ? vmull_u16(vget_low_u16(a), vget_low_u16(b)) : vmull_high_u16(a, b);
}

#define EW_HAS_LONG_MULTIPLY_ADD

template <int side>
Vec<s16> add_products(Vec<s16> sum, Vec<s8> a, Vec<s8> b, Side<side>) {
  return side == 0 ? vmlal_s8(sum, vget_low_s8(a), vget_low_s8(b)) : vmlal_high_s8(sum, a, b);
}

inline Vec<u16> join_low_bytes(Vec<s16> low, Vec<s16> high) {
  return as<u16>(vtrn1q_u8(as<u8>(low), as<u8>(high)));
}

template <class T, int bits>
Vec<T> shift_and_narrow(Vec<s16> left, Vec<s16> right) {
  if constexpr (OneOf<T, s8>)
    return vqshrn_high_n_s16(vqshrn_n_s16(left, bits), right, bits);
  else
    return vqshrun_high_n_s16(vqshrun_n_s16(left, bits), right, bits);
}

}  // namespace ew::cpu::EW_TARGET
