// Exact comparisons of quantized inputs, in integers. quantized/scale_ratio.cpp works out the
// parameters.
#pragma once

#include "kernels/ops/quantized/fixed_point.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op, class T>
struct ScaleRatioStep : MaskStep<T, T> {
  using Params = ScaleRatioParams;
  static constexpr bool kComputeBound = true;
  explicit ScaleRatioStep(const ScaleRatioParams& given) : ratio(given) {}

  // Returns a value with the sign of the dequantized a less the dequantized b. It may saturate,
  // since that keeps the sign.
  Vec<Signed<T>> difference(Vec<T> a, Vec<T> b) const {
    if constexpr (sizeof(T) == 1) {
      const SumWeights weights{ratio.bias, ratio.a, -ratio.b};
      const auto side = [&](Vec<u16> u, Vec<u16> v) {
        return narrow<s16>(weighted_sum(weights, u, v, kLeft), weighted_sum(weights, u, v, kRight));
      };
      return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
        return narrow<s8>(side(u0, v0), side(u1, v1));
      });
    } else {
      return in_s32_lanes<s16>(a, b, [&](Vec<s32> x, Vec<s32> y) {
        return sub_sat(mul(x, splat(ratio.a)), mul(y, splat(ratio.b)));
      });
    }
  }

  auto operator()(Vec<T> a, Vec<T> b) const {
    return Arithmetic<op>::compare(difference(a, b), splat<Signed<T>>(0));
  }

  const ScaleRatioParams ratio;
};

}  // namespace ew::cpu::EW_TARGET
