// AVX2 with FMA and F16C.
#pragma once

#if !defined(__AVX2__) || !defined(__FMA__) || !defined(__F16C__)
#error "This file needs -mavx2 -mfma -mf16c"
#endif

#include <immintrin.h>

#include "kernels/simd/unmasked.hpp"

namespace ew::cpu::EW_TARGET {

template <class V>
__m256i raw(V v) {
  return reinterpret_cast<__m256i>(v);
}

// Masks

template <class V>
V select(Vec<u8> mask, V yes, V no) {
  return as<LaneOf<V>>(_mm256_blendv_epi8(raw(no), raw(yes), raw(mask)));
}
inline bool any(Vec<u8> mask) { return _mm256_movemask_epi8(raw(mask)) != 0; }

// Packs two masks into one whose lanes are half as wide, or four masks of 32-bit lanes into one of
// byte lanes.
inline Vec<u8> mask_bytes(Vec<u8> m0, Vec<u8> m1) {
  return as<u8>(_mm256_permute4x64_epi64(_mm256_packs_epi16(raw(m0), raw(m1)), 0xD8));
}
inline Vec<u8> mask_bytes(Vec<u8> m0, Vec<u8> m1, Vec<u8> m2, Vec<u8> m3) {
  const __m256i packed = _mm256_packs_epi16(_mm256_packs_epi32(raw(m0), raw(m1)),
                                            _mm256_packs_epi32(raw(m2), raw(m3)));
  return as<u8>(_mm256_permutevar8x32_epi32(packed, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7)));
}

// Whether every lane of the four vectors has one of `bits` set.
inline bool all_have_any_bit(Vec<s32> bits, Vec<s32> v0, Vec<s32> v1, Vec<s32> v2, Vec<s32> v3) {
  return !any(eq(min(min(v0 & bits, v1 & bits), min(v2 & bits, v3 & bits)), Vec<s32>{}));
}

// Floats

inline Vec<f32> fma(Vec<f32> a, Vec<f32> b, Vec<f32> c) { return _mm256_fmadd_ps(a, b, c); }
inline Vec<f64> fma(Vec<f64> a, Vec<f64> b, Vec<f64> c) { return _mm256_fmadd_pd(a, b, c); }
inline Vec<f32> abs(Vec<f32> v) { return as<f32>(as<s32>(v) & kHighest<s32>); }
inline Vec<f64> abs(Vec<f64> v) { return as<f64>(as<s64>(v) & kHighest<s64>); }
inline Vec<f32> round_even(Vec<f32> v) { return _mm256_round_ps(v, _MM_FROUND_NO_EXC); }
inline Vec<f64> round_even(Vec<f64> v) { return _mm256_round_pd(v, _MM_FROUND_NO_EXC); }
inline Vec<f32> round_down(Vec<f32> v) { return _mm256_floor_ps(v); }
inline Vec<f32> round_up(Vec<f32> v) { return _mm256_ceil_ps(v); }
inline Vec<f32> sqrt(Vec<f32> v) { return _mm256_sqrt_ps(v); }
inline Vec<s32> round_to_int(Vec<f32> v) { return as<s32>(_mm256_cvtps_epi32(v)); }
inline Vec<s32> truncate_to_int(Vec<f32> v) { return as<s32>(_mm256_cvttps_epi32(v)); }

// The instruction gives the lowest s32 for NaN and for every value that does not fit.
inline Vec<s32> saturate_to_int(Vec<f32> v) {
  return (truncate_to_int(v) ^ as<s32>(le(splat(0x1p31F), v))) & as<s32>(eq(v, v));
}

// The instructions return their second operand for a NaN or for two zeros.
inline Vec<f32> quick_min(Vec<f32> a, Vec<f32> b) { return _mm256_min_ps(a, b); }
inline Vec<f64> quick_min(Vec<f64> a, Vec<f64> b) { return _mm256_min_pd(a, b); }
inline Vec<f32> quick_max(Vec<f32> a, Vec<f32> b) { return _mm256_max_ps(a, b); }
inline Vec<f64> quick_max(Vec<f64> a, Vec<f64> b) { return _mm256_max_pd(a, b); }

inline Vec<f32> min(Vec<f32> a, Vec<f32> b) {
  return _mm256_or_ps(quick_min(a, b), quick_min(b, a));
}
inline Vec<f32> max(Vec<f32> a, Vec<f32> b) {
  return _mm256_or_ps(_mm256_and_ps(quick_max(a, b), quick_max(b, a)),
                      _mm256_cmp_ps(a, b, _CMP_UNORD_Q));
}

inline constexpr bool kHasScale = false;
inline constexpr int kRsqrtEstimateBits = 11;
#define EW_RSQRT_FLUSHES_SUBNORMALS
inline Vec<f32> rsqrt_estimate(Vec<f32> v) { return _mm256_rsqrt_ps(v); }

// Whether every lane is below 2 in magnitude. It tests the top bit of the exponent, which is also
// set in a NaN.
inline bool all_below_two(Vec<f32> v) {
  return _mm256_movemask_ps(as<f32>(as<u32>(v) + as<u32>(v))) == 0;
}

template <int side>
Vec<f64> widen(Vec<f32> v, Side<side>) {
  return _mm256_cvtps_pd(_mm256_extractf128_ps(v, side));
}
inline Vec<f32> narrow(Vec<f64> left, Vec<f64> right) {
  return _mm256_set_m128(_mm256_cvtpd_ps(right), _mm256_cvtpd_ps(left));
}

inline Vec<f32> from_half(Vec<u8, 16> v) { return _mm256_cvtph_ps(reinterpret_cast<__m128i>(v)); }
inline Vec<u8, 16> to_half(Vec<f32> v) {
  return reinterpret_cast<Vec<u8, 16>>(_mm256_cvtps_ph(v, _MM_FROUND_TO_NEAREST_INT));
}

// Integers

inline Vec<s8> abs(Vec<s8> v) { return as<s8>(_mm256_abs_epi8(raw(v))); }
inline Vec<s16> abs(Vec<s16> v) { return as<s16>(_mm256_abs_epi16(raw(v))); }
inline Vec<s32> abs(Vec<s32> v) { return as<s32>(_mm256_abs_epi32(raw(v))); }
inline Vec<s64> abs(Vec<s64> v) { return select(lt(v, Vec<s64>{}), neg(v), v); }

inline Vec<s8> add_sat(Vec<s8> a, Vec<s8> b) { return as<s8>(_mm256_adds_epi8(raw(a), raw(b))); }
inline Vec<u8> add_sat(Vec<u8> a, Vec<u8> b) { return as<u8>(_mm256_adds_epu8(raw(a), raw(b))); }
inline Vec<s16> add_sat(Vec<s16> a, Vec<s16> b) {
  return as<s16>(_mm256_adds_epi16(raw(a), raw(b)));
}
inline Vec<u16> add_sat(Vec<u16> a, Vec<u16> b) {
  return as<u16>(_mm256_adds_epu16(raw(a), raw(b)));
}
inline Vec<s8> sub_sat(Vec<s8> a, Vec<s8> b) { return as<s8>(_mm256_subs_epi8(raw(a), raw(b))); }
inline Vec<u8> sub_sat(Vec<u8> a, Vec<u8> b) { return as<u8>(_mm256_subs_epu8(raw(a), raw(b))); }
inline Vec<s16> sub_sat(Vec<s16> a, Vec<s16> b) {
  return as<s16>(_mm256_subs_epi16(raw(a), raw(b)));
}
inline Vec<u16> sub_sat(Vec<u16> a, Vec<u16> b) {
  return as<u16>(_mm256_subs_epu16(raw(a), raw(b)));
}

inline Vec<s16> mul_high(Vec<s16> a, Vec<s16> b) {
  return as<s16>(_mm256_mulhi_epi16(raw(a), raw(b)));
}
inline Vec<u64> mul_even(Vec<s32> a, Vec<s32> b) {
  return as<u64>(_mm256_mul_epi32(raw(a), raw(b)));
}
inline Vec<u64> mul_even(Vec<u32> a, Vec<u32> b) {
  return as<u64>(_mm256_mul_epu32(raw(a), raw(b)));
}

inline Vec<s32> add_dot(Vec<s32> sum, Vec<s16> a, Vec<s16> b) {
  return add(sum, as<s32>(_mm256_madd_epi16(raw(a), raw(b))));
}

// Widens integers of type `T` to lanes of `size` bytes.
template <std::size_t size, class T, class Bytes>
__m256i extend(Bytes bytes) {
  constexpr bool kSigned = std::is_signed_v<T>;
  if constexpr (sizeof bytes == 8) {
    const __m128i v = _mm_cvtsi64_si128(__builtin_bit_cast(s64, bytes));
    return kSigned ? _mm256_cvtepi8_epi32(v) : _mm256_cvtepu8_epi32(v);
  } else if constexpr (const auto v = reinterpret_cast<__m128i>(bytes); size == 2) {
    return kSigned ? _mm256_cvtepi8_epi16(v) : _mm256_cvtepu8_epi16(v);
  } else {
    return kSigned ? _mm256_cvtepi16_epi32(v) : _mm256_cvtepu16_epi32(v);
  }
}

// Packs the low `size` bytes of each lane.
template <std::size_t size, class V>
auto truncate(V v) {
  const auto pick = [v](s64 indices) { return _mm256_shuffle_epi8(raw(v), raw(splat(indices))); };
  if constexpr (sizeof(LaneOf<V>) == 4 * size) {
    const __m256i packed = _mm256_permutevar8x32_epi32(pick(0x0C080400), raw(splat(4LL << 32U)));
    return __builtin_bit_cast(Vec<u8, 8>, as<u64>(packed)[0]);
  } else {
    const __m256i halves = pick(size == 1 ? 0x0E0C0A0806040200 : 0x0D0C090805040100);
    return reinterpret_cast<Vec<u8, 16>>(
        _mm256_castsi256_si128(_mm256_permute4x64_epi64(halves, 0x08)));
  }
}

template <class V, int side>
V interleave(V a, V b, Side<side>) {
  using T = LaneOf<V>;
  if constexpr (sizeof(T) == 1) {
    return as<T>(side == 0 ? _mm256_unpacklo_epi8(raw(a), raw(b))
                           : _mm256_unpackhi_epi8(raw(a), raw(b)));
  } else {
    return as<T>(side == 0 ? _mm256_unpacklo_epi16(raw(a), raw(b))
                           : _mm256_unpackhi_epi16(raw(a), raw(b)));
  }
}

template <class T, class V>
Vec<T> pack(V left, V right) {
  if constexpr (OneOf<T, s8>)
    return as<T>(_mm256_packs_epi16(raw(left), raw(right)));
  else if constexpr (OneOf<T, u8>)
    return as<T>(_mm256_packus_epi16(raw(left), raw(right)));
  else if constexpr (OneOf<T, s16>)
    return as<T>(_mm256_packs_epi32(raw(left), raw(right)));
  else
    return as<T>(_mm256_packus_epi32(raw(left), raw(right)));
}

// Bytes

inline void store_non_temporal(u8* aligned, Vec<u8> v) {
  _mm256_stream_si256(reinterpret_cast<__m256i*>(aligned), raw(v));
}

inline Vec<u8> shuffle_block(const u8* block, Vec<u8> indices) {
  const __m128i bytes = _mm_loadu_si128(reinterpret_cast<const __m128i*>(block));
  return as<u8>(_mm256_shuffle_epi8(_mm256_broadcastsi128_si256(bytes), raw(indices)));
}

inline constexpr bool kLookupIsFast = false;

class ByteTable {
 public:
  explicit ByteTable(const u8* table) : table_(table) {}

  Vec<u8> operator()(Vec<u8> indices) const { return choose<64>(table_, indices); }

 private:
  // A shuffle gives 0 where bit 7 of the index is set, so two shuffles and an OR select by that
  // bit. Each of bits 6 to 4 then selects between two parts of the table.
  template <unsigned bit>
  static Vec<u8> choose(const u8* table, Vec<u8> indices) {
    if constexpr (bit < 16) {
      return shuffle_block(table, indices) | shuffle_block(table + 128, indices ^ 0x80);
    } else {
      return select(as<u8>(as<u16>(indices) * u16{128 / bit}),
                    choose<bit / 2>(table + bit, indices), choose<bit / 2>(table, indices));
    }
  }

  const u8* table_;
};

}  // namespace ew::cpu::EW_TARGET

#include "kernels/simd/x86.hpp"
