// Comparisons of quantized inputs, exactly, in integers. quantized/ratio.cpp makes the params.
#pragma once

#include "kernels/ops/compare.hpp"
#include "kernels/ops/quantized/fixed_point.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op, class T>
struct ByRatio : MaskStep<T, T> {
  using Params = Ratio;
  static constexpr bool kHeavy = true;
  explicit ByRatio(const Ratio& params) : ratio(params) {}

  // Saturation keeps the sign.
  Vec<Signed<T>> difference(Vec<T> a, Vec<T> b) const {
    if constexpr (sizeof(T) == 1) {
      const Weights weights{ratio.bias, ratio.a, -ratio.b};
      const auto side = [&](Vec<u16> u, Vec<u16> v) {
        return narrow<s16>(weigh(weights, u, v, kLeft), weigh(weights, u, v, kRight));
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
    return compare<op>(difference(a, b), splat<Signed<T>>(0));
  }

  const Ratio ratio;
};

}  // namespace ew::cpu::EW_TARGET
