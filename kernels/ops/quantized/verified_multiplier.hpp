// Quantized ops by one multiplication, with no test for ties.
// quantized/verified_multiplier.cpp or quantized/fused_factors.cpp has checked that it rounds every
// possible input as the definition does.
#pragma once

#include "kernels/loop/loop.hpp"
#include "kernels/ops/op_list.hpp"
#include "kernels/ops/quantized/zero_point.hpp"
#include "kernels/quantized/params.hpp"

namespace ew::cpu::EW_TARGET {

// Adding this rounds a small f32 to a whole number, and leaves that in the low bits of the sum.
inline constexpr f32 kRoundingBias = 0x1.8p23F;

template <class T, bool fused>
struct VerifiedMulStep : VectorStep<T, T, T, T, true> {
  using Params = VerifiedMulParams;
  explicit VerifiedMulStep(const VerifiedMulParams& given) : params(given) {}

  // The low 16 bits of each lane of the result hold the rounded number of output steps.
  Vec<s32> scaled(Vec<s32> product) const {
    if constexpr (fused)
      return as<s32>(fma(to_float(product), splat(params.factor), splat(kRoundingBias)));
    else
      return mul_fraction_rounded(product, params.fraction);
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = subtract_zero_point<T>(a, params.zero.a, which);
      const Vec<s16> y = subtract_zero_point<T>(b, params.zero.b, which);
      return add(as<s16>(low_halves(scaled(mul_wide(x, y, kLeft)), scaled(mul_wide(x, y, kRight)))),
                 splat(params.zero.out));
    };
    return narrow<T>(side(kLeft), side(kRight));
  }

  const VerifiedMulParams params;
};

inline Vec<s16> times_factor(Vec<s16> x, VerifiedMinMaxParams::Factor factor) {
  return add(mul_fraction(x, factor.fraction), mul(x, splat(factor.whole)));
}

// Requantizing preserves order, so each input is requantized first and the op is applied after.
template <Op op, class T>
struct VerifiedMinMaxStep : VectorStep<T, T, T, T, true> {
  using Params = VerifiedMinMaxParams;
  explicit VerifiedMinMaxStep(const VerifiedMinMaxParams& given) : params(given) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = times_factor(subtract_zero_point<T>(a, params.zero.a, which), params.a);
      const Vec<s16> y = times_factor(subtract_zero_point<T>(b, params.zero.b, which), params.b);
      return shift_right(
          add(Arithmetic<op>::template integers<Overflow::wrap>(x, y), splat(params.bias)),
          params.shift);
    };
    return narrow<T>(side(kLeft), side(kRight));
  }

  const VerifiedMinMaxParams params;
};

template <Op op, class T>
struct VerifiedEstimateStep : VectorStep<T, T, T, T, true> {
  using Params = VerifiedEstimateParams;
  explicit VerifiedEstimateStep(const VerifiedEstimateParams& given) : params(given) {}

  // Returns the codes, not yet saturated. The bits of a positive float rise with its value.
  Vec<s32> codes(Vec<f32> x, Vec<f32> y) const {
    Vec<f32> sum = Arithmetic<op>::estimate(x, y, splat(params.factor_a), splat(params.factor_b),
                                            splat(kRoundingBias));
    if constexpr (!is_min_or_max(op)) sum = quick_max(splat(0.0F), sum);
    return sub(as<s32>(sum), splat(__builtin_bit_cast(s32, kRoundingBias) - params.zero.out));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    if constexpr (sizeof(T) == 2) {
      return in_s32_lanes<T>(
          a, b, [&](Vec<s32> x, Vec<s32> y) { return codes(to_float(x), to_float(y)); });
    } else {
      const auto quarter = [&](auto half, auto which) {
        return codes(steps_in_f32<T>(a, params.zero.a, half, which),
                     steps_in_f32<T>(b, params.zero.b, half, which));
      };
      return narrow<T>(narrow<s16>(quarter(kLeft, kLeft), quarter(kLeft, kRight)),
                       narrow<s16>(quarter(kRight, kLeft), quarter(kRight, kRight)));
    }
  }

  const VerifiedEstimateParams params;
};

}  // namespace ew::cpu::EW_TARGET
