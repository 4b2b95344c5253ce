// The parts of NEON that only 64-bit Arm has, and its f16 arithmetic and bf16 conversion in the
// targets that enable them.
#pragma once

#include "kernels/simd/neon.hpp"

namespace ew::cpu::EW_TARGET {

inline bool any(Vec<u8> mask) { return as<u64>(vpmaxq_u8(mask, mask))[0] != 0; }

// Floats

inline Vec<f64> fma(Vec<f64> a, Vec<f64> b, Vec<f64> c) { return vfmaq_f64(c, a, b); }
inline Vec<f64> abs(Vec<f64> v) { return vabsq_f64(v); }
inline Vec<f32> round_even(Vec<f32> v) { return vrndnq_f32(v); }
inline Vec<f64> round_even(Vec<f64> v) { return vrndnq_f64(v); }
inline Vec<f32> round_down(Vec<f32> v) { return vrndmq_f32(v); }
inline Vec<f32> round_up(Vec<f32> v) { return vrndpq_f32(v); }
inline Vec<f32> sqrt(Vec<f32> v) { return vsqrtq_f32(v); }
inline Vec<s32> round_to_int(Vec<f32> v) { return vcvtnq_s32_f32(v); }
inline Vec<f64> min(Vec<f64> a, Vec<f64> b) { return vminq_f64(a, b); }
inline Vec<f64> max(Vec<f64> a, Vec<f64> b) { return vmaxq_f64(a, b); }

// Returns the maximum, or `b` where `a` is a quiet NaN.
inline Vec<f32> max_number(Vec<f32> a, Vec<f32> b) { return vmaxnmq_f32(a, b); }

inline Vec<f64> widen(Vec<f32> v, Side<0>) { return vcvt_f64_f32(vget_low_f32(v)); }
inline Vec<f64> widen(Vec<f32> v, Side<1>) { return vcvt_high_f64_f32(v); }
inline Vec<f32> narrow(Vec<f64> left, Vec<f64> right) {
  return vcvt_high_f32_f64(vcvt_f32_f64(left), right);
}

#ifdef __ARM_FEATURE_FP16_VECTOR_ARITHMETIC
#define EW_HAS_F16_ARITHMETIC
using f16 = float16_t;
// GCC compares f16 vectors lane by lane unless it is told how.
inline Vec<u8> eq(Vec<f16> a, Vec<f16> b) { return as<u8>(vceqq_f16(a, b)); }
inline Vec<u8> ne(Vec<f16> a, Vec<f16> b) { return ~eq(a, b); }
inline Vec<u8> lt(Vec<f16> a, Vec<f16> b) { return as<u8>(vcltq_f16(a, b)); }
inline Vec<u8> le(Vec<f16> a, Vec<f16> b) { return as<u8>(vcleq_f16(a, b)); }
inline Vec<f16> min(Vec<f16> a, Vec<f16> b) { return vminq_f16(a, b); }
inline Vec<f16> max(Vec<f16> a, Vec<f16> b) { return vmaxq_f16(a, b); }
inline Vec<f16> round_even(Vec<f16> v) { return vrndnq_f16(v); }
inline Vec<f16> round_down(Vec<f16> v) { return vrndmq_f16(v); }
inline Vec<f16> round_up(Vec<f16> v) { return vrndpq_f16(v); }
inline Vec<f16> sqrt(Vec<f16> v) { return vsqrtq_f16(v); }
#endif

#ifdef __ARM_FEATURE_BF16_VECTOR_ARITHMETIC
#define EW_HAS_BFLOAT_CONVERSION
inline bool converts_to_bfloat_exactly(Vec<f32>) { return true; }
inline Vec<u8, 8> to_bfloat(Vec<f32> v) { return vreinterpret_u8_bf16(vcvt_bf16_f32(v)); }
#endif

// Integers

// GCC converts 32-bit integers to f64 lane by lane unless it is told how.
inline Vec<f64> to_double(Vec<s32> v, Side<0>) { return vcvtq_f64_s64(vmovl_s32(vget_low_s32(v))); }
inline Vec<f64> to_double(Vec<s32> v, Side<1>) { return vcvtq_f64_s64(vmovl_high_s32(v)); }
inline Vec<f64> to_double(Vec<u32> v, Side<0>) { return vcvtq_f64_u64(vmovl_u32(vget_low_u32(v))); }
inline Vec<f64> to_double(Vec<u32> v, Side<1>) { return vcvtq_f64_u64(vmovl_high_u32(v)); }

template <Integers V>
V div(V a, V b) {
  const auto side = [&](auto which) {
    return as<u32>(vcvtq_s64_f64(to_double(a, which) / to_double(b, which)));
  };
  return as<LaneOf<V>>(vuzp1q_u32(side(kLeft), side(kRight)));
}

// Bytes

inline Vec<u8> shuffle_block(const u8* block, Vec<u8> indices) {
  return vqtbl1q_u8(vld1q_u8(block), indices);
}

inline constexpr bool kLookupIsFast = true;

class ByteTable {
 public:
  explicit ByteTable(const u8* table)
      : parts_{vld1q_u8_x4(table), vld1q_u8_x4(table + 64), vld1q_u8_x4(table + 128),
               vld1q_u8_x4(table + 192)} {}

  // TBX leaves a lane alone where its index is past the 64 entries.
  Vec<u8> operator()(Vec<u8> indices) const {
    Vec<u8> entries = vqtbl4q_u8(parts_[0], indices);
    entries = vqtbx4q_u8(entries, parts_[1], indices ^ 64);
    entries = vqtbx4q_u8(entries, parts_[2], indices ^ 128);
    return vqtbx4q_u8(entries, parts_[3], indices ^ 192);
  }

 private:
  uint8x16x4_t parts_[4];
};

}  // namespace ew::cpu::EW_TARGET
