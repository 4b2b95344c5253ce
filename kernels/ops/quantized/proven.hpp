// 8-bit mul, min and max with no guard: quantized/proven.cpp has checked that their one multiplier
// rounds every possible input as the recipe does.
#pragma once

#include "kernels/ops/loop.hpp"

namespace ew::cpu::EW_TARGET {

template <class T, int side>
Vec<s16> less_zero_point(Vec<T> codes, s16 zero_point, Side<side> which) {
  return as<s16>(sub_wide(codes, splat(static_cast<T>(zero_point)), which));
}

template <class T, bool fused>
struct ByProvenProduct : Step<T, T, T, T, true> {
  using Params = ProvenProduct;
  explicit ByProvenProduct(const ProvenProduct& params) : local(params) {}

  // The low 16 bits are the steps.
  Vec<s32> scaled(Vec<s32> product) const {
    if constexpr (fused)
      return as<s32>(fma(to_float(product), splat(local.factor), splat(0x1.8p23F)));
    else
      return mul_fraction_rounded(product, local.fraction);
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = less_zero_point<T>(a, local.zero.a, which);
      const Vec<s16> y = less_zero_point<T>(b, local.zero.b, which);
      return add(as<s16>(low_halves(scaled(mul_wide(x, y, kLeft)), scaled(mul_wide(x, y, kRight)))),
                 splat(local.zero.out));
    };
    return narrow<T>(side(kLeft), side(kRight));
  }

  const ProvenProduct local;
};

// Requantizing keeps order, so it may come before the choice.
template <Op op, class T>
struct ByProvenChoice : Step<T, T, T, T, true> {
  using Params = ProvenChoice;
  explicit ByProvenChoice(const ProvenChoice& params) : local(params) {}

  static Vec<s16> scaled(Vec<s16> x, ProvenChoice::Factor factor) {
    return add(mul_fraction(x, factor.fraction), mul(x, splat(factor.whole)));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = scaled(less_zero_point<T>(a, local.zero.a, which), local.a);
      const Vec<s16> y = scaled(less_zero_point<T>(b, local.zero.b, which), local.b);
      return shift_right(add(op == Op::min ? min(x, y) : max(x, y), splat(local.bias)),
                         local.shift);
    };
    return narrow<T>(side(kLeft), side(kRight));
  }

  const ProvenChoice local;
};

}  // namespace ew::cpu::EW_TARGET
