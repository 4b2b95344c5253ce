// The intrinsics of 64-bit Arm that neon.hpp uses, made from those of 32-bit Arm. There each half
// of a vector is a register of its own, so taking a half or joining two costs nothing.
#pragma once

#include <arm_neon.h>

#include "kernels/simd/fixed_width.hpp"

namespace ew::cpu::EW_TARGET {

#define EW_WIDENING_HIGH_HALF(T)                                               \
  inline auto vmovl_high_##T(Vec<T> v) { return vmovl_##T(vget_high_##T(v)); } \
  inline auto vmull_high_##T(Vec<T> a, Vec<T> b) {                             \
    return vmull_##T(vget_high_##T(a), vget_high_##T(b));                      \
  }                                                                            \
  inline auto vsubl_high_##T(Vec<T> a, Vec<T> b) {                             \
    return vsubl_##T(vget_high_##T(a), vget_high_##T(b));                      \
  }
EW_WIDENING_HIGH_HALF(s8)
EW_WIDENING_HIGH_HALF(u8)
EW_WIDENING_HIGH_HALF(s16)
EW_WIDENING_HIGH_HALF(u16)
EW_WIDENING_HIGH_HALF(s32)
EW_WIDENING_HIGH_HALF(u32)
#undef EW_WIDENING_HIGH_HALF

#define EW_NARROWING_HIGH_HALF(name, From, To)                     \
  inline Vec<To> name##_high_##From(Vec<To, 8> low, Vec<From> v) { \
    return vcombine_##To(low, name##_##From(v));                   \
  }
EW_NARROWING_HIGH_HALF(vqmovn, s16, s8)
EW_NARROWING_HIGH_HALF(vqmovn, u16, u8)
EW_NARROWING_HIGH_HALF(vqmovun, s16, u8)
EW_NARROWING_HIGH_HALF(vqmovn, s32, s16)
EW_NARROWING_HIGH_HALF(vqmovn, u32, u16)
EW_NARROWING_HIGH_HALF(vqmovun, s32, u16)
#undef EW_NARROWING_HIGH_HALF

// These two are macros because the shift has to be a constant.
#define vqshrn_high_n_s16(low, v, bits) vcombine_s8(low, vqshrn_n_s16(v, bits))
#define vqshrun_high_n_s16(low, v, bits) vcombine_u8(low, vqshrun_n_s16(v, bits))

inline int16x8_t vmlal_high_s8(Vec<s16> sum, Vec<s8> a, Vec<s8> b) {
  return vmlal_s8(sum, vget_high_s8(a), vget_high_s8(b));
}

inline Vec<u8> vuzp1q_u8(Vec<u8> a, Vec<u8> b) { return vuzpq_u8(a, b).val[0]; }
inline Vec<u16> vuzp1q_u16(Vec<u16> a, Vec<u16> b) { return vuzpq_u16(a, b).val[0]; }
inline Vec<u16> vuzp2q_u16(Vec<u16> a, Vec<u16> b) { return vuzpq_u16(a, b).val[1]; }
inline Vec<s32> vuzp2q_s32(Vec<s32> a, Vec<s32> b) { return vuzpq_s32(a, b).val[1]; }
inline Vec<u32> vuzp2q_u32(Vec<u32> a, Vec<u32> b) { return vuzpq_u32(a, b).val[1]; }
inline Vec<u8> vzip1q_u8(Vec<u8> a, Vec<u8> b) { return vzipq_u8(a, b).val[0]; }
inline Vec<u8> vzip2q_u8(Vec<u8> a, Vec<u8> b) { return vzipq_u8(a, b).val[1]; }
inline Vec<u8> vtrn1q_u8(Vec<u8> a, Vec<u8> b) { return vtrnq_u8(a, b).val[0]; }

inline Vec<u8, 8> vqtbl1_u8(Vec<u8> table, Vec<u8, 8> indices) {
  return vtbl2_u8({{vget_low_u8(table), vget_high_u8(table)}}, indices);
}

}  // namespace ew::cpu::EW_TARGET
