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

template <class T>
Vec<T> narrow_twice(Vec<s32> v0, Vec<s32> v1, Vec<s32> v2, Vec<s32> v3) {
  return narrow<T>(narrow<s16>(v0, v1), narrow<s16>(v2, v3));
}

// Estimate, guard and repair.
template <Op op, class T>
struct ByFixedPoint : Step<T, T, T, T, true> {
  using Params = FixedPoint;
  explicit ByFixedPoint(const FixedPoint& params) : local(params), recipe(params.recipe) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      const Vec<s32> s0 = weigh(local.sum, u0, v0, kLeft);
      const Vec<s32> s1 = weigh(local.sum, u0, v0, kRight);
      const Vec<s32> s2 = weigh(local.sum, u1, v1, kLeft);
      const Vec<s32> s3 = weigh(local.sum, u1, v1, kRight);
      if (!all_meet(splat(local.guard), s0, s1, s2, s3)) [[unlikely]]
        return follow_recipe<op, T>(a, b, recipe);
      return narrow_twice<T>(shift_right(s0, local.shift), shift_right(s1, local.shift),
                             shift_right(s2, local.shift), shift_right(s3, local.shift));
    });
  }

  const FixedPoint local;  // Kept in registers, as long as its address is not passed on.
  const Recipe& recipe;
};

// For scales under which the guard would fire all the time: every lane is settled in integers.
// Near a tie the exact excess over it is small, so its low 32 bits are all of it.
template <class T>
struct ByFixedTies : Step<T, T, T, T, true> {
  using Params = FixedPoint;
  explicit ByFixedTies(const FixedPoint& params) : local(params) {}

  template <int side>
  Vec<s32> settle(Vec<u16> u, Vec<u16> v, Side<side> which) const {
    const Vec<s32> sum = weigh(local.sum, u, v, which);
    const Vec<u32> n = as<u32>(shift_right(sum, local.shift));
    Vec<u32> excess = add(splat(local.excess.bias), mul(widen(u, which), splat(local.excess.a)));
    excess = add(excess, mul(widen(v, which), splat(local.excess.b)));
    excess = sub(excess, mul(n, splat(local.excess.out)));
    const Vec<u32> tie_down = bit_and(
        shift_right(add(n, splat(local.tie_down.offset)), static_cast<int>(local.tie_down.shift)),
        splat(local.tie_down.mask));
    const auto down = both(eq(bit_and(sum, splat(local.guard)), splat(0)),
                           lt(as<s32>(excess), as<s32>(tie_down)));
    return as<s32>(select(down, sub(n, splat(1U)), n));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      return narrow_twice<T>(settle(u0, v0, kLeft), settle(u0, v0, kRight), settle(u1, v1, kLeft),
                             settle(u1, v1, kRight));
    });
  }

  const FixedPoint local;
};

}  // namespace ew::cpu::EW_TARGET
