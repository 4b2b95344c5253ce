// AVX-512 F, BW, DQ and VL, and VBMI, VNNI and BF16 in the targets that enable them.
#pragma once

#if !defined(__AVX512BW__) || !defined(__AVX512DQ__) || !defined(__AVX512VL__) || !defined(__BMI2__)
#error "This file needs -mavx512bw -mavx512dq -mavx512vl -mbmi2"
#endif

// GCC 12 warns about the undefined vectors in its own header.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#pragma GCC diagnostic ignored "-Wuninitialized"
#endif
#include <immintrin.h>
#pragma GCC diagnostic pop

#include "kernels/simd/fixed_width.hpp"

namespace ew::cpu::EW_TARGET {

template <class V>
__m512i raw(V v) {
  return reinterpret_cast<__m512i>(v);
}

// Masks

template <int integer_test, int float_test, class V>
auto compare_lanes(V a, V b) {
  using T = LaneOf<V>;
  if constexpr (OneOf<T, f32>)
    return _mm512_cmp_ps_mask(a, b, float_test);
  else if constexpr (OneOf<T, f64>)
    return _mm512_cmp_pd_mask(a, b, float_test);
  else if constexpr (OneOf<T, s8>)
    return _mm512_cmp_epi8_mask(raw(a), raw(b), integer_test);
  else if constexpr (OneOf<T, u8>)
    return _mm512_cmp_epu8_mask(raw(a), raw(b), integer_test);
  else if constexpr (OneOf<T, s16>)
    return _mm512_cmp_epi16_mask(raw(a), raw(b), integer_test);
  else if constexpr (OneOf<T, u16>)
    return _mm512_cmp_epu16_mask(raw(a), raw(b), integer_test);
  else if constexpr (OneOf<T, s32>)
    return _mm512_cmp_epi32_mask(raw(a), raw(b), integer_test);
  else if constexpr (OneOf<T, s64>)
    return _mm512_cmp_epi64_mask(raw(a), raw(b), integer_test);
  else if constexpr (OneOf<T, u64>)
    return _mm512_cmp_epu64_mask(raw(a), raw(b), integer_test);
  else
    return _mm512_cmp_epu32_mask(raw(a), raw(b), integer_test);
}

template <class V>
auto eq(V a, V b) {
  return compare_lanes<_MM_CMPINT_EQ, _CMP_EQ_OQ>(a, b);
}
template <class V>
auto ne(V a, V b) {
  return compare_lanes<_MM_CMPINT_NE, _CMP_NEQ_UQ>(a, b);
}
template <class V>
auto lt(V a, V b) {
  return compare_lanes<_MM_CMPINT_LT, _CMP_LT_OQ>(a, b);
}
template <class V>
auto le(V a, V b) {
  return compare_lanes<_MM_CMPINT_LE, _CMP_LE_OQ>(a, b);
}

template <class M, class V>
V select(M mask, V yes, V no) {
  using T = LaneOf<V>;
  if constexpr (OneOf<T, f32>)
    return _mm512_mask_blend_ps(mask, no, yes);
  else if constexpr (OneOf<T, f64>)
    return _mm512_mask_blend_pd(mask, no, yes);
  else if constexpr (sizeof(T) == 1)
    return as<T>(_mm512_mask_blend_epi8(mask, raw(no), raw(yes)));
  else if constexpr (sizeof(T) == 2)
    return as<T>(_mm512_mask_blend_epi16(mask, raw(no), raw(yes)));
  else if constexpr (sizeof(T) == 4)
    return as<T>(_mm512_mask_blend_epi32(mask, raw(no), raw(yes)));
  else
    return as<T>(_mm512_mask_blend_epi64(mask, raw(no), raw(yes)));
}
inline bool any(__mmask16 mask) { return _kortestz_mask16_u8(mask, mask) == 0; }

inline Vec<u8> mask_to_bytes(__mmask64 mask) { return as<u8>(_mm512_movm_epi8(mask)); }

// Packs two masks into one whose lanes are half as wide, or four masks of 32-bit lanes into one of
// byte lanes.
inline __mmask16 mask_bytes(__mmask8 m0, __mmask8 m1) { return _mm512_kunpackb(m1, m0); }
inline __mmask32 mask_bytes(__mmask16 m0, __mmask16 m1) { return _mm512_kunpackw(m1, m0); }
inline __mmask64 mask_bytes(__mmask32 m0, __mmask32 m1) { return _mm512_kunpackd(m1, m0); }
inline __mmask64 mask_bytes(__mmask16 m0, __mmask16 m1, __mmask16 m2, __mmask16 m3) {
  return mask_bytes(mask_bytes(m0, m1), mask_bytes(m2, m3));
}

// Whether every lane of the four vectors has one of `bits` set.
inline bool all_have_any_bit(Vec<s32> bits, Vec<s32> v0, Vec<s32> v1, Vec<s32> v2, Vec<s32> v3) {
  __mmask16 met = _mm512_test_epi32_mask(raw(v0), raw(bits));
  met = _mm512_mask_test_epi32_mask(met, raw(v1), raw(bits));
  met = _mm512_mask_test_epi32_mask(met, raw(v2), raw(bits));
  met = _mm512_mask_test_epi32_mask(met, raw(v3), raw(bits));
  return _kortestc_mask16_u8(met, met) != 0;
}

// Floats

inline Vec<f32> fma(Vec<f32> a, Vec<f32> b, Vec<f32> c) { return _mm512_fmadd_ps(a, b, c); }
inline Vec<f64> fma(Vec<f64> a, Vec<f64> b, Vec<f64> c) { return _mm512_fmadd_pd(a, b, c); }
inline Vec<f32> abs(Vec<f32> v) { return _mm512_abs_ps(v); }
inline Vec<f64> abs(Vec<f64> v) { return _mm512_abs_pd(v); }
inline Vec<f32> round_even(Vec<f32> v) { return _mm512_roundscale_ps(v, _MM_FROUND_NO_EXC); }
inline Vec<f64> round_even(Vec<f64> v) { return _mm512_roundscale_pd(v, _MM_FROUND_NO_EXC); }
inline Vec<f32> round_down(Vec<f32> v) { return _mm512_floor_ps(v); }
inline Vec<f32> round_up(Vec<f32> v) { return _mm512_ceil_ps(v); }
inline Vec<s32> round_to_int(Vec<f32> v) { return as<s32>(_mm512_cvtps_epi32(v)); }
inline Vec<s32> truncate_to_int(Vec<f32> v) { return as<s32>(_mm512_cvttps_epi32(v)); }
inline Vec<f32> scale(Vec<f32> v, Vec<f32> exponent) { return _mm512_scalef_ps(v, exponent); }
inline Vec<f32> subtract_nearest_integer(Vec<f32> v) {
  return _mm512_reduce_ps(v, _MM_FROUND_NO_EXC);
}

// The instructions return their second operand for a NaN or for two zeros.
inline Vec<f32> quick_min(Vec<f32> a, Vec<f32> b) { return _mm512_min_ps(a, b); }
inline Vec<f64> quick_min(Vec<f64> a, Vec<f64> b) { return _mm512_min_pd(a, b); }
inline Vec<f32> quick_max(Vec<f32> a, Vec<f32> b) { return _mm512_max_ps(a, b); }
inline Vec<f64> quick_max(Vec<f64> a, Vec<f64> b) { return _mm512_max_pd(a, b); }

// VRANGEPS puts -0 below +0, but it ignores a quiet NaN, so those lanes are masked. Mode 4 is the
// minimum and mode 5 the maximum.
template <int mode>
Vec<f32> range_or_nan(Vec<f32> a, Vec<f32> b) {
  return _mm512_mask_range_ps(as<f32>(splat(-1)), _mm512_cmp_ps_mask(a, b, _CMP_ORD_Q), a, b, mode);
}
inline Vec<f32> min(Vec<f32> a, Vec<f32> b) { return range_or_nan<4>(a, b); }
inline Vec<f32> max(Vec<f32> a, Vec<f32> b) { return range_or_nan<5>(a, b); }

inline constexpr bool kHasScale = true;
inline constexpr int kRsqrtEstimateBits = 14;
inline Vec<f32> rsqrt_estimate(Vec<f32> v) { return _mm512_rsqrt14_ps(v); }

// Two corrections of the estimate give the correctly rounded root, in a third of the time that
// Intel's instruction takes. That is left for the inputs whose remainders would not be exact.
inline Vec<f32> sqrt(Vec<f32> v) {
  if (any(lt(add(as<s32>(v), splat(0x00800000)), splat(0x10000000)))) return _mm512_sqrt_ps(v);
  const Vec<f32> estimate = rsqrt_estimate(v);
  Vec<f32> root = v * estimate;
  Vec<f32> half_inverse = estimate * 0.5F;
  const Vec<f32> error = fma(-root, half_inverse, splat(0.5F));
  root = fma(root, error, root);
  half_inverse = fma(half_inverse, error, half_inverse);
  return fma(fma(-root, root, v), half_inverse, root);
}

#define EW_HAS_UNSIGNED_CONVERSIONS
inline Vec<u32> saturate_to_unsigned(Vec<f32> v) {
  return as<u32>(_mm512_cvttps_epu32(quick_max(v, Vec<f32>{})));
}

// The fix-up turns a NaN into zero, and leaves every other class of value alone.
inline Vec<s32> saturate_to_int(Vec<f32> v) {
  v = _mm512_fixupimm_ps(v, v, raw(splat(0x11111188)), 0);
  return as<s32>(_mm512_mask_cvttps_epi32(raw(splat(kHighest<s32>)), lt(v, splat(0x1p31F)), v));
}

template <int side>
Vec<f64> widen(Vec<f32> v, Side<side>) {
  return _mm512_cvtps_pd(_mm512_extractf32x8_ps(v, side));
}
inline Vec<f32> narrow(Vec<f64> left, Vec<f64> right) {
  return _mm512_insertf32x8(_mm512_castps256_ps512(_mm512_cvtpd_ps(left)), _mm512_cvtpd_ps(right),
                            1);
}

inline Vec<f32> from_half(Vec<u8, 32> v) { return _mm512_cvtph_ps(reinterpret_cast<__m256i>(v)); }
inline Vec<u8, 32> to_half(Vec<f32> v) {
  return reinterpret_cast<Vec<u8, 32>>(_mm512_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

#ifdef __AVX512BF16__
#define EW_HAS_BFLOAT_CONVERSION
// The instruction flushes subnormals.
inline bool converts_to_bfloat_exactly(Vec<f32> v) { return !any(_mm512_fpclass_ps_mask(v, 0x20)); }
inline Vec<u8, 32> to_bfloat(Vec<f32> v) {
  return reinterpret_cast<Vec<u8, 32>>(_mm512_cvtneps_pbh(v));
}
#endif

// Integers

inline Vec<s8> abs(Vec<s8> v) { return as<s8>(_mm512_abs_epi8(raw(v))); }
inline Vec<s16> abs(Vec<s16> v) { return as<s16>(_mm512_abs_epi16(raw(v))); }
inline Vec<s32> abs(Vec<s32> v) { return as<s32>(_mm512_abs_epi32(raw(v))); }
inline Vec<s64> abs(Vec<s64> v) { return as<s64>(_mm512_abs_epi64(raw(v))); }

inline Vec<s8> add_sat(Vec<s8> a, Vec<s8> b) { return as<s8>(_mm512_adds_epi8(raw(a), raw(b))); }
inline Vec<u8> add_sat(Vec<u8> a, Vec<u8> b) { return as<u8>(_mm512_adds_epu8(raw(a), raw(b))); }
inline Vec<s16> add_sat(Vec<s16> a, Vec<s16> b) {
  return as<s16>(_mm512_adds_epi16(raw(a), raw(b)));
}
inline Vec<u16> add_sat(Vec<u16> a, Vec<u16> b) {
  return as<u16>(_mm512_adds_epu16(raw(a), raw(b)));
}
inline Vec<s8> sub_sat(Vec<s8> a, Vec<s8> b) { return as<s8>(_mm512_subs_epi8(raw(a), raw(b))); }
inline Vec<u8> sub_sat(Vec<u8> a, Vec<u8> b) { return as<u8>(_mm512_subs_epu8(raw(a), raw(b))); }
inline Vec<s16> sub_sat(Vec<s16> a, Vec<s16> b) {
  return as<s16>(_mm512_subs_epi16(raw(a), raw(b)));
}
inline Vec<u16> sub_sat(Vec<u16> a, Vec<u16> b) {
  return as<u16>(_mm512_subs_epu16(raw(a), raw(b)));
}

inline Vec<s16> mul_high(Vec<s16> a, Vec<s16> b) {
  return as<s16>(_mm512_mulhi_epi16(raw(a), raw(b)));
}
inline Vec<u64> mul_even(Vec<s32> a, Vec<s32> b) {
  return as<u64>(_mm512_mul_epi32(raw(a), raw(b)));
}
inline Vec<u64> mul_even(Vec<u32> a, Vec<u32> b) {
  return as<u64>(_mm512_mul_epu32(raw(a), raw(b)));
}

inline Vec<s32> add_dot(Vec<s32> sum, Vec<s16> a, Vec<s16> b) {
#ifdef __AVX512VNNI__
  return as<s32>(_mm512_dpwssd_epi32(raw(sum), raw(a), raw(b)));
#else
  return add(sum, as<s32>(_mm512_madd_epi16(raw(a), raw(b))));
#endif
}

// Widens integers of type `T` to lanes of `size` bytes.
template <std::size_t size, class T, class Bytes>
__m512i extend(Bytes bytes) {
  constexpr bool kSigned = std::is_signed_v<T>;
  if constexpr (sizeof bytes == 16) {
    const auto v = reinterpret_cast<__m128i>(bytes);
    return kSigned ? _mm512_cvtepi8_epi32(v) : _mm512_cvtepu8_epi32(v);
  } else if constexpr (const auto v = reinterpret_cast<__m256i>(bytes); size == 2) {
    return kSigned ? _mm512_cvtepi8_epi16(v) : _mm512_cvtepu8_epi16(v);
  } else {
    return kSigned ? _mm512_cvtepi16_epi32(v) : _mm512_cvtepu16_epi32(v);
  }
}

// Packs the low `size` bytes of each lane.
template <std::size_t size, class V>
auto truncate(V v) {
  if constexpr (sizeof(LaneOf<V>) == 2)
    return reinterpret_cast<Vec<u8, 32>>(_mm512_cvtepi16_epi8(raw(v)));
  else if constexpr (size == 2)
    return reinterpret_cast<Vec<u8, 32>>(_mm512_cvtepi32_epi16(raw(v)));
  else
    return reinterpret_cast<Vec<u8, 16>>(_mm512_cvtepi32_epi8(raw(v)));
}

template <class V, int side>
V interleave(V a, V b, Side<side>) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) == 1) {
    return as<T>(side == 0 ? _mm512_unpacklo_epi8(raw(a), raw(b))
                           : _mm512_unpackhi_epi8(raw(a), raw(b)));
  } else {
    return as<T>(side == 0 ? _mm512_unpacklo_epi16(raw(a), raw(b))
                           : _mm512_unpackhi_epi16(raw(a), raw(b)));
  }
}

template <class T, class V>
Vec<T> pack(V left, V right) {
  if constexpr (OneOf<T, s8>)
    return as<T>(_mm512_packs_epi16(raw(left), raw(right)));
  else if constexpr (OneOf<T, u8>)
    return as<T>(_mm512_packus_epi16(raw(left), raw(right)));
  else if constexpr (OneOf<T, s16>)
    return as<T>(_mm512_packs_epi32(raw(left), raw(right)));
  else
    return as<T>(_mm512_packus_epi32(raw(left), raw(right)));
}

// Bytes

inline __mmask64 first_bytes(std::size_t size) { return _bzhi_u64(~0ULL, static_cast<u32>(size)); }

template <std::size_t usual>
Vec<u8> load_bytes(const void* from, std::size_t size) {
  return as<u8>(_mm512_maskz_loadu_epi8(first_bytes(size), from));
}

template <std::size_t usual>
void store_bytes(void* to, Vec<u8> bytes, std::size_t size) {
  _mm512_mask_storeu_epi8(to, first_bytes(size), raw(bytes));
}

inline void store_non_temporal(u8* aligned, Vec<u8> v) {
  _mm512_stream_si512(reinterpret_cast<__m512i*>(aligned), raw(v));
}

inline Vec<u8> shuffle_block(const u8* block, Vec<u8> indices) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block));
  return as<u8>(_mm512_shuffle_epi8(_mm512_broadcast_i32x4(bytes), raw(indices)));
}

inline constexpr bool kLookupIsFast = true;

class ByteTable {
 public:
  explicit ByteTable(const u8* table)
      : parts_{_mm512_loadu_si512(table), _mm512_loadu_si512(table + 64),
               _mm512_loadu_si512(table + 128), _mm512_loadu_si512(table + 192)} {}

#ifdef __AVX512VBMI__
  Vec<u8> operator()(Vec<u8> indices) const {
    return select(_mm512_movepi8_mask(raw(indices)),
                  as<u8>(_mm512_permutex2var_epi8(parts_[2], raw(indices), parts_[3])),
                  as<u8>(_mm512_permutex2var_epi8(parts_[0], raw(indices), parts_[1])));
  }
#else
  // Only words can be permuted, so fetch the word that holds each entry and then pick its byte.
  Vec<u8> operator()(Vec<u8> indices) const {
    const Vec<u16> pairs = as<u16>(indices);
    const Vec<u16> even = word(pairs >> 1);
    const Vec<u16> odd = word(pairs >> 9);
    constexpr __mmask64 kOddBytes = 0xAAAAAAAAAAAAAAAA;
    return select(_mm512_test_epi8_mask(raw(indices), _mm512_set1_epi8(1)),
                  select(kOddBytes, as<u8>(odd), as<u8>(even >> 8)),
                  select(kOddBytes, as<u8>(odd << 8), as<u8>(even)));
  }
#endif

 private:
  Vec<u16> word(Vec<u16> indices) const {
    return select(_mm512_test_epi16_mask(raw(indices), _mm512_set1_epi16(64)),
                  as<u16>(_mm512_permutex2var_epi16(parts_[2], raw(indices), parts_[3])),
                  as<u16>(_mm512_permutex2var_epi16(parts_[0], raw(indices), parts_[1])));
  }

  __m512i parts_[4];
};

}  // namespace ew::cpu::EW_TARGET

#include "kernels/simd/x86.hpp"
