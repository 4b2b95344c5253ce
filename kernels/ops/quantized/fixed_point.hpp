// 8-bit quantized add and sub in 32-bit fixed point. quantized/fixed_point.cpp makes the params.
#pragma once

#include "kernels/ops/quantized/recipe.hpp"

namespace ew::cpu::EW_TARGET {

// Calls `use(u0, u1, v0, v1)` with both sides of both inputs in 16-bit lanes, counted from the
// lowest code.
template <class V, class Use>
auto with_wide_codes(V a, V b, Use use) {
  const auto from_lowest = [](V codes) {
    return as<u8>(bit_xor(codes, splat(kLowest<LaneOf<V>>)));
  };
  return use(widen(from_lowest(a), kLeft), widen(from_lowest(a), kRight),
             widen(from_lowest(b), kLeft), widen(from_lowest(b), kRight));
}

// The whole parts of four sums if the guard vouches for every lane, and otherwise the recipe.
template <Op op, class T>
Vec<T> round_or_repair(Guard guard, Vec<s32> s0, Vec<s32> s1, Vec<s32> s2, Vec<s32> s3, Vec<T> a,
                       Vec<T> b, const Recipe& recipe) {
  if (any_in_window(guard, s0, s1, s2, s3)) [[unlikely]]
    return follow_recipe<op, T>(a, b, recipe);
  return narrow<T>(whole_parts(guard, s0, s1), whole_parts(guard, s2, s3));
}

template <Op op, class T>
struct ByFixedPoint : Step<T, T, T, T, true> {
  using Params = FixedPoint;
  explicit ByFixedPoint(const FixedPoint& params)
      : sum(params.sum), guard(params.guard), recipe(params.recipe) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      return round_or_repair<op, T>(guard, weigh(sum, u0, v0, kLeft), weigh(sum, u0, v0, kRight),
                                    weigh(sum, u1, v1, kLeft), weigh(sum, u1, v1, kRight), a, b,
                                    recipe);
    });
  }

  const Weights sum;
  const Guard guard;
  const Recipe& recipe;
};

// For scales under which the guard would fire all the time: every lane is settled in integers.
// Near a tie the exact excess over it is small, so its low 16 bits are all of it.
template <class T>
struct ByFixedTies : Step<T, T, T, T, true> {
  using Params = FixedPoint;
  explicit ByFixedTies(const FixedPoint& params) : local(params) {}

  Vec<s16> settle(Vec<u16> u, Vec<u16> v) const {
    const Vec<s32> left = weigh(local.sum, u, v, kLeft);
    const Vec<s32> right = weigh(local.sum, u, v, kRight);
    const Vec<u16> n = as<u16>(whole_parts(local.guard, left, right));
    Vec<u16> excess = add(splat(local.excess.bias), mul(u, splat(local.excess.a)));
    excess = sub(add(excess, mul(v, splat(local.excess.b))), mul(n, splat(local.excess.out)));
    const Vec<u16> tie_down = min(
        bit_and(add(n, splat(local.tie_down.offset)), splat(local.tie_down.mask)), splat<u16>(1));
    const auto down =
        both(in_window(local.guard, left, right), lt(as<s16>(excess), as<s16>(tie_down)));
    return as<s16>(select(down, sub(n, splat<u16>(1)), n));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      return narrow<T>(settle(u0, v0), settle(u1, v1));
    });
  }

  const FixedPoint local;
};

}  // namespace ew::cpu::EW_TARGET
