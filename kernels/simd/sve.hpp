// SVE's arithmetic, and SVE2's in the target that enables it.
#pragma once

#include "kernels/simd/sve_vectors.hpp"

namespace ew::cpu::EW_TARGET {

// Masks

template <class V>
svbool_t eq(V a, V b) {
  return svcmpeq(all(), a, b);
}
template <class V>
svbool_t ne(V a, V b) {
  return svcmpne(all(), a, b);
}
template <class V>
svbool_t lt(V a, V b) {
  return svcmplt(all(), a, b);
}
template <class V>
svbool_t le(V a, V b) {
  return svcmple(all(), a, b);
}
template <class V>
V select(svbool_t mask, V yes, V no) {
  return svsel(mask, yes, no);
}
inline svbool_t both(svbool_t a, svbool_t b) { return svand_z(all(), a, b); }
inline svbool_t either(svbool_t a, svbool_t b) { return svorr_z(all(), a, b); }
inline bool any(svbool_t mask) { return svptest_any(all(), mask); }

// Floats and integers

template <class V>
V add(V a, V b) {
  return svadd_x(all(), a, b);
}
template <class V>
V sub(V a, V b) {
  return svsub_x(all(), a, b);
}
template <class V>
V mul(V a, V b) {
  return svmul_x(all(), a, b);
}
template <class V>
V div(V a, V b) {
  return svdiv_x(all(), a, b);
}
template <class V>
V min(V a, V b) {
  return svmin_x(all(), a, b);
}
template <class V>
V max(V a, V b) {
  return svmax_x(all(), a, b);
}
template <class V>
V neg(V v) {
  return svneg_x(all(), v);
}
template <class V>
V abs(V v) {
  return svabs_x(all(), v);
}

// Floats

template <class V>
V fma(V a, V b, V c) {
  return svmad_x(all(), a, b, c);
}
template <class V>
V round_even(V v) {
  return svrintn_x(all(), v);
}
template <class V>
V round_down(V v) {
  return svrintm_x(all(), v);
}
template <class V>
V round_up(V v) {
  return svrintp_x(all(), v);
}
template <class V>
V sqrt(V v) {
  return svsqrt_x(all(), v);
}
inline Vec<f32> max_number(Vec<f32> a, Vec<f32> b) { return svmaxnm_x(all(), a, b); }
inline Vec<f32> to_float(Vec<s32> v) { return svcvt_f32_x(all(), v); }
inline Vec<s32> truncate_to_int(Vec<f32> v) { return svcvt_s32_x(all(), v); }
inline Vec<s32> round_to_int(Vec<f32> v) { return truncate_to_int(round_even(v)); }
inline Vec<f32> scale(Vec<f32> v, Vec<f32> exponent) {
  return svscale_x(all(), v, truncate_to_int(exponent));
}
inline Vec<f32> round_to_half(Vec<f32> v) { return svcvt_f32_x(all(), svcvt_f16_x(all(), v)); }
inline Vec<f64> widen(Vec<f32> v, Side<0>) { return svcvt_f64_x(all(), v); }

inline constexpr bool kHasScale = true;
inline constexpr int kRsqrtEstimateBits = 8;
inline Vec<f32> rsqrt_estimate(Vec<f32> v) { return svrsqrte(v); }

// Integers

template <Integers V>
V bit_and(V a, V b) {
  return svand_x(all(), a, b);
}
template <Integers V>
V bit_or(V a, V b) {
  return svorr_x(all(), a, b);
}
template <Integers V>
V bit_xor(V a, V b) {
  return sveor_x(all(), a, b);
}
template <Integers V>
V shift_left(V v, int bits) {
  return svlsl_x(all(), v, static_cast<Unsigned<LaneOf<V>>>(bits));
}
template <Integers V>
V shift_right(V v, int bits) {
  const auto count = static_cast<Unsigned<LaneOf<V>>>(bits);
  if constexpr (std::is_signed_v<LaneOf<V>>)
    return svasr_x(all(), v, count);
  else
    return svlsr_x(all(), v, count);
}
template <Integers V>
V add_sat(V a, V b) {
  return svqadd(a, b);
}
template <Integers V>
V sub_sat(V a, V b) {
  return svqsub(a, b);
}
template <Integers V>
V mul_high(V a, V b) {
  return svmulh_x(all(), a, b);
}

inline constexpr bool kRoundingMultiplyIsFast = true;

// Bytes

inline Vec<u8> shuffle_block(const u8* block, Vec<u8> indices) {
  return svtbl(svld1rq(all(), block), indices);
}

inline constexpr bool kLookupIsFast = true;

class ByteTable {
 public:
  explicit ByteTable(const u8* table) : table_(table) {}

  // Permuting takes one TBL for each vector of the table. Below 512 bits that is slower than a
  // gather.
  Vec<u8> operator()(Vec<u8> indices) const {
    return lanes<u8>() < 64 ? gather(indices) : permute(indices);
  }

 private:
  Vec<u8> gather(Vec<u8> indices) const {
    const Vec<u16> low = svunpklo(indices);
    const Vec<u16> high = svunpkhi(indices);
    const auto fetch = [this](Vec<u32> offsets) {
      return as<u16>(svld1ub_gather_offset_u32(all(), table_, offsets));
    };
    return svuzp1(as<u8>(svuzp1(fetch(svunpklo(low)), fetch(svunpkhi(low)))),
                  as<u8>(svuzp1(fetch(svunpklo(high)), fetch(svunpkhi(high)))));
  }

  // An index below `start` wraps around. It then points past the loaded part, or at a lane that was
  // loaded as zero, so it adds nothing.
  Vec<u8> permute(Vec<u8> indices) const {
    Vec<u8> entries = splat<u8>(0);
    for (u64 start = 0; start < 256; start += lanes<u8>()) {
      const Vec<u8> part = svld1(svwhilelt_b8(start, u64{256}), table_ + start);
      entries = bit_or(entries, svtbl(part, indices));
      indices = sub(indices, splat(static_cast<u8>(lanes<u8>())));
    }
    return entries;
  }

  const u8* table_;
};

// Changes of width

inline Vec<s16> unpack(Vec<u8> v, bool high) { return as<s16>(high ? svunpkhi(v) : svunpklo(v)); }

#ifdef __ARM_FEATURE_SVE2

// SVE2 widens even and odd lanes, with no permute, and narrows with saturation.

inline Vec<f64> widen(Vec<f32> v, Side<1>) { return svcvtlt_f64_x(all(), v); }
inline Vec<f32> narrow(Vec<f64> left, Vec<f64> right) {
  return svcvtnt_f32_x(svcvt_f32_x(all(), left), all(), right);
}

template <Integers V, int side>
auto widen(V v, Side<side>) {
  return side == 0 ? svmovlb(v) : svmovlt(v);
}

template <Integers V, int side>
auto mul_wide(V a, V b, Side<side>) {
  return side == 0 ? svmullb(a, b) : svmullt(a, b);
}

template <Integers V, int side>
auto sub_wide(V a, V b, Side<side>) {
  return side == 0 ? svsublb(a, b) : svsublt(a, b);
}

inline Vec<s32> mul_fraction_rounded(Vec<s32> v, s32 fraction) { return svqrdmulh(v, fraction); }

template <class T, Integers V>
Vec<T> narrow(V left, V right) {
  if constexpr (std::is_signed_v<T> == std::is_signed_v<LaneOf<V>>)
    return svqxtnt(svqxtnb(left), right);
  else
    return svqxtunt(svqxtunb(left), right);
}

inline Vec<u16> low_halves(Vec<s32> left, Vec<s32> right) {
  return svtrn1(as<u16>(left), as<u16>(right));
}
inline Vec<u16> high_halves(Vec<s32> left, Vec<s32> right) {
  return svtrn2(as<u16>(left), as<u16>(right));
}

#define EW_HAS_LONG_MULTIPLY_ADD

template <int side>
Vec<s16> add_products(Vec<s16> sum, Vec<s8> a, Vec<s8> b, Side<side>) {
  return side == 0 ? svmlalb(sum, a, b) : svmlalt(sum, a, b);
}

inline Vec<u16> join_low_bytes(Vec<s16> low, Vec<s16> high) {
  return as<u16>(svtrn1(as<u8>(low), as<u8>(high)));
}

template <class T, int bits>
Vec<T> shift_and_narrow(Vec<s16> left, Vec<s16> right) {
  if constexpr (OneOf<T, s8>)
    return svqshrnt(svqshrnb(left, bits), right, bits);
  else
    return svqshrunt(svqshrunb(left, bits), right, bits);
}

// On SVE2 a mask may also be a vector of integers, with the answer in the top bit of each lane.
#define EW_HAS_SIGN_MASKS

template <Integers V>
V half_difference(V a, V b) {
  return svhsub_x(all(), a, b);
}

template <class Lane, class Part>
void store_mask(u8* to, Vec<Unsigned<Lane>> signs, Part part) {
  store(to, shift_right(as<Signed<Lane>>(signs), 8 * sizeof(Lane) - 1), part);
}

template <class V>
  requires OneOf<V, Vec<u16>, Vec<u32>, Vec<u64>>
auto mask_bytes(V m0, V m1) {
  using Narrower = UnsignedOfSize<sizeof(LaneOf<V>) / 2>;
  return svuzp2(as<Narrower>(m0), as<Narrower>(m1));
}
inline Vec<u8> mask_bytes(Vec<u32> m0, Vec<u32> m1, Vec<u32> m2, Vec<u32> m3) {
  return mask_bytes(mask_bytes(m0, m1), mask_bytes(m2, m3));
}

#else

inline Vec<f64> widen(Vec<f32> v, Side<1>) { return svcvt_f64_x(all(), svtrn2(v, v)); }
inline Vec<f32> narrow(Vec<f64> left, Vec<f64> right) {
  return svtrn1(svcvt_f32_x(all(), left), svcvt_f32_x(all(), right));
}

template <Integers V, int side>
auto widen(V v, Side<side>) {
  return side == 0 ? svunpklo(v) : svunpkhi(v);
}

template <class T, Integers V>
Vec<T> narrow(V left, V right) {
  using Lane = LaneOf<V>;
  const auto fit = [](V v) {
    return as<T>(min(max(v, splat<Lane>(kLowest<T>)), splat<Lane>(kHighest<T>)));
  };
  return svuzp1(fit(left), fit(right));
}

inline Vec<u16> low_halves(Vec<s32> left, Vec<s32> right) {
  return svuzp1(as<u16>(left), as<u16>(right));
}
inline Vec<u16> high_halves(Vec<s32> left, Vec<s32> right) {
  return svuzp2(as<u16>(left), as<u16>(right));
}

#endif

}  // namespace ew::cpu::EW_TARGET
