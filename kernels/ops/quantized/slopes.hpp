// The 8-bit quantized unary ops that are one straight line, or the greater of two. Where looking up
// a byte is slow, this computes the op's table instead. quantized/slopes.cpp has checked that it
// gives every entry.
#pragma once

#include "kernels/ops/quantized/verified_multiplier.hpp"

namespace ew::cpu::EW_TARGET {

template <class From, class To, int count>
struct SlopesStep : VectorStep<From, From, void, From, false> {
  using Params = VerifiedMinMaxParams;
  explicit SlopesStep(const Params& given) : params(given) {}

  Vec<From> operator()(Vec<From> a) const {
    const auto side = [&](auto which) {
      const Vec<s16> x = subtract_zero_point<From>(a, params.zero.a, which);
      Vec<s16> line = times_factor(x, params.a);
      if constexpr (count == 2) line = max(line, times_factor(x, params.b));
      return shift_right(add(line, splat(params.bias)), params.shift);
    };
    return as<From>(narrow<To>(side(kLeft), side(kRight)));
  }

  const Params params;
};

}  // namespace ew::cpu::EW_TARGET
