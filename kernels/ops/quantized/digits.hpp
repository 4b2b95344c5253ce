// 8-bit quantized add and sub as long multiplication in base 256, for instruction sets that
// multiply bytes into 16-bit sums in one step. Nothing is widened, and each step covers twice the
// lanes of fixed_point.hpp. quantized/digits.cpp makes the params.
#pragma once

#include "kernels/ops/quantized/recipe.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op, class T>
struct ByDigits : Step<T, T, T, T, true> {
  using Params = Digits;
  explicit ByDigits(const Digits& params) : local(params), recipe(params.recipe) {}

  // Returns the sum with 5 fraction bits. `guarded` gets the bits of its 13-bit fraction that lie
  // above the window.
  template <int side>
  Vec<s16> sum(Vec<s8> p, Vec<s8> q, Side<side> which, Vec<u16>& guarded) const {
    const auto add_digit = [&](Vec<s16> carry, Digits::Pair digit) {
      return add_products(add_products(carry, p, splat(digit.a), which), q, splat(digit.b), which);
    };
    const Vec<s16> low =
        add_products(mul_wide(p, splat(local.low.a), which), q, splat(local.low.b), which);
    const Vec<s16> middle =
        add_digit(add(splat(local.middle_bias), shift_right(low, 8)), local.middle);
    const Vec<s16> high =
        add_digit(add(splat(local.high_bias), shift_right(middle, 8)), local.high);
    guarded = bit_and(join_low_bytes(middle, high), splat(local.guard));
    return high;
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    const auto centred = [](Vec<T> codes) {
      return as<s8>(OneOf<T, s8> ? codes : bit_xor(codes, splat(static_cast<T>(128))));
    };
    Vec<u16> guarded_left = splat<u16>(0);
    Vec<u16> guarded_right = guarded_left;
    const Vec<s16> left = sum(centred(a), centred(b), kLeft, guarded_left);
    const Vec<s16> right = sum(centred(a), centred(b), kRight, guarded_right);
    if (any(eq(min(guarded_left, guarded_right), splat<u16>(0)))) [[unlikely]]
      return follow_recipe<op, T>(a, b, recipe);
    return shift_and_narrow<T, 5>(left, right);
  }

  const Digits local;  // Kept in registers, as long as its address is not passed on.
  const Recipe& recipe;
};

}  // namespace ew::cpu::EW_TARGET
