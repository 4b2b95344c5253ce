// Following any step by a clamp, in the same loop.
#pragma once

#include "kernels/loop/loop.hpp"

namespace ew::cpu::EW_TARGET {

// A float that is computed in wider lanes is clamped before it is rounded. That gives the same
// result, because rounding keeps the order and leaves the bounds as they are.
template <class S>
struct ClampedStep : S {
  using Lane = typename S::Lane;
  using Params = ClampParams;
  explicit ClampedStep(const ClampParams& given)
      : S(make_step<S>(given.unclamped)), low(bound(given, 0)), high(bound(given, 1)) {}

  static Lane bound(const ClampParams& given, std::size_t index) {
    return std::is_integral_v<Lane> ? static_cast<Lane>(given.whole[index])
                                    : static_cast<Lane>(given.real[index]);
  }

  template <class... V>
  Vec<Lane> operator()(V... inputs) const {
    return limit(S::operator()(inputs...), splat(low), splat(high));
  }

  const Lane low, high;
};

template <class S, class Clamped>
inline constexpr Kernel kKernelWithClamp = [] {
  Kernel kernel = kKernel<S>;
  kernel.clamped = &kKernel<Clamped>;
  return kernel;
}();

}  // namespace ew::cpu::EW_TARGET
