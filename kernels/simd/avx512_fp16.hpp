// The f16 arithmetic of AVX512-FP16, in the target that enables it.
#pragma once

#include "kernels/simd/avx512.hpp"

#define EW_HAS_F16_ARITHMETIC

namespace ew::cpu::EW_TARGET {

using f16 = _Float16;

inline __mmask32 eq(Vec<f16> a, Vec<f16> b) { return _mm512_cmp_ph_mask(a, b, _CMP_EQ_OQ); }
inline __mmask32 ne(Vec<f16> a, Vec<f16> b) { return _mm512_cmp_ph_mask(a, b, _CMP_NEQ_UQ); }
inline __mmask32 lt(Vec<f16> a, Vec<f16> b) { return _mm512_cmp_ph_mask(a, b, _CMP_LT_OQ); }
inline __mmask32 le(Vec<f16> a, Vec<f16> b) { return _mm512_cmp_ph_mask(a, b, _CMP_LE_OQ); }

inline Vec<f16> round_even(Vec<f16> v) { return _mm512_roundscale_ph(v, _MM_FROUND_NO_EXC); }
inline Vec<f16> round_down(Vec<f16> v) { return _mm512_roundscale_ph(v, _MM_FROUND_FLOOR); }
inline Vec<f16> round_up(Vec<f16> v) { return _mm512_roundscale_ph(v, _MM_FROUND_CEIL); }

// The instructions return their second operand for a NaN or for two zeros, so both orders are
// combined. The maximum has a sign only if both results have one.
inline Vec<f16> min(Vec<f16> a, Vec<f16> b) {
  return as<f16>(as<u16>(_mm512_min_ph(a, b)) | as<u16>(_mm512_min_ph(b, a)));
}
inline Vec<f16> max(Vec<f16> a, Vec<f16> b) {
  constexpr int kMajority = 0xE8;
  return as<f16>(_mm512_ternarylogic_epi32(raw(_mm512_max_ph(a, b)), raw(_mm512_max_ph(b, a)),
                                           raw(splat(kHighest<s16>)), kMajority));
}

// This works as the f32 form in x86.hpp does.
inline Vec<f16> limit(Vec<f16> v, Vec<f16> low, Vec<f16> high) {
  const Vec<s16> near = as<s16>(_mm512_min_ph(high, _mm512_max_ph(low, v)));
  return as<f16>((near & (as<s16>(low) | kHighest<s16>)) | (as<s16>(high) & kLowest<s16>));
}

}  // namespace ew::cpu::EW_TARGET
