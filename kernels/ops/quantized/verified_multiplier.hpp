// 8-bit quantized ops by one multiplication, with no test for ties.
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

// Requantizing preserves order, so each input is requantized first and the op is applied after.
template <Op op, class T>
struct VerifiedMinMaxStep : VectorStep<T, T, T, T, true> {
  using Params = VerifiedMinMaxParams;
  explicit VerifiedMinMaxStep(const VerifiedMinMaxParams& given) : params(given) {}

  static Vec<s16> scaled(Vec<s16> x, VerifiedMinMaxParams::Factor factor) {
    return add(mul_fraction(x, factor.fraction), mul(x, splat(factor.whole)));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = scaled(subtract_zero_point<T>(a, params.zero.a, which), params.a);
      const Vec<s16> y = scaled(subtract_zero_point<T>(b, params.zero.b, which), params.b);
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

  // The low 16 bits of each lane of the result hold the rounded number of output steps.
  template <int side>
  Vec<s32> steps(Vec<s16> x, Vec<s16> y, Side<side> which) const {
    const Vec<f32> sum = Arithmetic<op>::estimate(to_float(widen(x, which)),
                                                  to_float(widen(y, which)), splat(params.factor_a),
                                                  splat(params.factor_b), splat(kRoundingBias));
    if constexpr (is_min_or_max(op))
      return as<s32>(sum);
    else
      return as<s32>(clamp(sum, kRoundingBias - 512, kRoundingBias + 512));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = subtract_zero_point<T>(a, params.zero.a, which);
      const Vec<s16> y = subtract_zero_point<T>(b, params.zero.b, which);
      return add(as<s16>(low_halves(steps(x, y, kLeft), steps(x, y, kRight))),
                 splat(params.zero.out));
    };
    return narrow<T>(side(kLeft), side(kRight));
  }

  const VerifiedEstimateParams params;
};

}  // namespace ew::cpu::EW_TARGET
