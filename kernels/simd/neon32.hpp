// NEON on 32-bit Arm, with VFPv4's fused multiply-add. Its f32 instructions flush subnormals to
// zero, so the compiler will not use them for operators, and each is called by name here.
#pragma once

#include "kernels/simd/neon.hpp"

namespace ew::cpu::EW_TARGET {

inline bool any(Vec<u8> mask) {
  const uint32x2_t halves = vorr_u32(vget_low_u32(as<u32>(mask)), vget_high_u32(as<u32>(mask)));
  return vget_lane_u32(vpmax_u32(halves, halves), 0) != 0;
}

// f32

inline Vec<f32> add(Vec<f32> a, Vec<f32> b) { return vaddq_f32(a, b); }
inline Vec<f32> sub(Vec<f32> a, Vec<f32> b) { return vsubq_f32(a, b); }
inline Vec<f32> mul(Vec<f32> a, Vec<f32> b) { return vmulq_f32(a, b); }
inline Vec<f32> neg(Vec<f32> v) { return as<f32>(as<u32>(v) ^ 0x80000000U); }
inline Vec<u8> eq(Vec<f32> a, Vec<f32> b) { return as<u8>(vceqq_f32(a, b)); }
inline Vec<u8> ne(Vec<f32> a, Vec<f32> b) { return ~eq(a, b); }
inline Vec<f32> to_float(Vec<s32> v) { return vcvtq_f32_s32(v); }

// GCC compiles the intrinsics for these two into a scalar comparison for each lane.
inline Vec<u8> lt(Vec<f32> a, Vec<f32> b) {
  Vec<u8> mask;
  asm("vcgt.f32 %q0, %q1, %q2" : "=w"(mask) : "w"(b), "w"(a));
  return mask;
}
inline Vec<u8> le(Vec<f32> a, Vec<f32> b) {
  Vec<u8> mask;
  asm("vcge.f32 %q0, %q1, %q2" : "=w"(mask) : "w"(b), "w"(a));
  return mask;
}

// Returns the maximum, or `b` where `a` is a NaN.
inline Vec<f32> max_number(Vec<f32> a, Vec<f32> b) { return select(eq(a, a), max(a, b), b); }

inline Vec<f32> copy_sign(Vec<f32> size, Vec<f32> sign) {
  return select(as<u8>(splat(-0.0F)), sign, size);
}

// From 2^23 on every f32 is whole, so adding that much rounds the fraction away.
inline Vec<f32> round_even(Vec<f32> v) {
  const Vec<f32> whole = splat(0x1p23F);
  return select(lt(abs(v), whole), copy_sign(sub(add(abs(v), whole), whole), v), v);
}
inline Vec<f32> round_down(Vec<f32> v) {
  const Vec<f32> nearest = round_even(v);
  return select(lt(v, nearest), sub(nearest, splat(1.0F)), nearest);
}
inline Vec<f32> round_up(Vec<f32> v) { return neg(round_down(neg(v))); }
inline Vec<s32> round_to_int(Vec<f32> v) { return truncate_to_int(round_even(v)); }

// The estimate of a reciprocal is 0 from 2^126 on, and a remainder can be flushed. So this divides
// the significands alone, corrects the quotient by its remainder, and applies the exponents last.
inline Vec<f32> div(Vec<f32> a, Vec<f32> b) {
  // The exponent in its place in the bits, or 0 for a zero, a subnormal, an infinity or a NaN.
  const auto exponent = [](Vec<f32> v) {
    const Vec<s32> field = bit_and(as<s32>(v), splat(0x7F800000));
    const auto normal = both(lt(splat(0), field), lt(field, splat(0x7F800000)));
    return select(normal, sub(field, as<s32>(splat(1.0F))), splat(0));
  };
  const Vec<f32> x = as<f32>(sub(as<s32>(a), exponent(a)));
  const Vec<f32> y = as<f32>(sub(as<s32>(b), exponent(b)));
  Vec<f32> reciprocal = vrecpeq_f32(y);
  reciprocal = mul(reciprocal, vrecpsq_f32(y, reciprocal));
  reciprocal = mul(reciprocal, vrecpsq_f32(y, reciprocal));
  const Vec<f32> rough = mul(x, reciprocal);
  const Vec<f32> corrected = fma(fma(neg(rough), y, x), reciprocal, rough);
  const Vec<f32> quotient = select(lt(splat(0.0F), abs(corrected)), corrected, rough);

  const Vec<s32> shift = sub(shift_right(exponent(a), 23), shift_right(exponent(b), 23));
  const Vec<s32> half = shift_right(shift, 1);
  const auto power = [](Vec<s32> e) { return as<f32>(shift_left(add(e, splat(127)), 23)); };
  return mul(mul(quotient, power(half)), power(sub(shift, half)));
}

inline Vec<f32> sqrt(Vec<f32> v) {
  Vec<f32> inverse = rsqrt_estimate(v);
  inverse = mul(inverse, vrsqrtsq_f32(mul(v, inverse), inverse));
  inverse = mul(inverse, vrsqrtsq_f32(mul(v, inverse), inverse));
  const Vec<f32> rough = mul(v, inverse);
  const Vec<f32> root = fma(fma(neg(rough), rough, v), mul(inverse, splat(0.5F)), rough);
  // Those steps give NaN for zeros and infinity, which are their own roots.
  const Vec<f32> twice = add(v, v);
  return select(both(eq(twice, v), le(splat(0.0F), v)), twice, root);
}

// f64 is computed one lane at a time, by VFP, which keeps subnormals.

inline Vec<f64> fma(Vec<f64> a, Vec<f64> b, Vec<f64> c) {
  return Vec<f64>{__builtin_fma(a[0], b[0], c[0]), __builtin_fma(a[1], b[1], c[1])};
}
inline Vec<f64> abs(Vec<f64> v) { return Vec<f64>{__builtin_fabs(v[0]), __builtin_fabs(v[1])}; }
// These two keep a NaN in `b`, which is all that their callers need.
inline Vec<f64> min(Vec<f64> a, Vec<f64> b) { return a < b ? a : b; }
inline Vec<f64> max(Vec<f64> a, Vec<f64> b) { return b < a ? a : b; }
// This is for values below 2^51 in size.
inline Vec<f64> round_even(Vec<f64> v) { return v + 0x1.8p52 - 0x1.8p52; }

template <int side>
Vec<f64> widen(Vec<f32> v, Side<side>) {
  return Vec<f64>{v[2 * side], v[2 * side + 1]};
}
inline Vec<f32> narrow(Vec<f64> left, Vec<f64> right) {
  return __builtin_convertvector(__builtin_shufflevector(left, right, 0, 1, 2, 3), Vec<f32>);
}

// Bytes

inline Vec<u8> shuffle_block(const u8* block, Vec<u8> indices) {
  const Vec<u8> bytes = vld1q_u8(block);
  return vcombine_u8(vqtbl1_u8(bytes, vget_low_u8(indices)),
                     vqtbl1_u8(bytes, vget_high_u8(indices)));
}

inline constexpr bool kLookupIsFast = false;

// The table would fill all the registers, so it stays in memory.
class ByteTable {
 public:
  explicit ByteTable(const u8* table) : table_(table) {}

  // VTBX leaves a lane alone where its index is past the 32 entries.
  Vec<u8> operator()(Vec<u8> indices) const {
    uint8x8_t low = {};
    uint8x8_t high = {};
#pragma GCC unroll 8
    for (const u8* part = table_; part != table_ + 256; part += 32) {
      const uint8x8x4_t entries = {
          {vld1_u8(part), vld1_u8(part + 8), vld1_u8(part + 16), vld1_u8(part + 24)}};
      low = vtbx4_u8(low, entries, vget_low_u8(indices));
      high = vtbx4_u8(high, entries, vget_high_u8(indices));
      indices -= 32;
    }
    return vcombine_u8(low, high);
  }

 private:
  const u8* table_;
};

}  // namespace ew::cpu::EW_TARGET
