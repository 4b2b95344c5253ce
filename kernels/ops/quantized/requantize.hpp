// Casts to and from the quantized types. quantized/requantize.cpp works out the parameters.
#pragma once

#include "kernels/ops/casts.hpp"
#include "kernels/ops/quantized/f64.hpp"
#include "kernels/ops/quantized/fixed_point_sums.hpp"

namespace ew::cpu::EW_TARGET {

template <class Code, class To, bool may_round_twice = ShortFloat<To>>
struct DequantizeStep : VectorStep<s32, Code, void, To, false> {
  using Params = Quantizations;
  explicit DequantizeStep(const Quantizations& given) : quant(given.a) {}

  Vec<f32> operator()(Vec<s32> codes) const {
    const Vec<f32> x = subtract_zero_point(codes, quant.zero_point);
    const Vec<f32> product = mul(x, splat(quant.scale));
    if constexpr (!may_round_twice) return product;
    // The product is rounded again when it is stored. So where it is inexact, this takes whichever
    // of the two f32 around the exact product is odd.
    const Vec<f32> error = scaled_error(x, product);
    const Vec<s32> bits = as<s32>(product);
    const Vec<s32> toward_zero = add(bits, shift_right(bit_xor(bits, as<s32>(error)), 31));
    return select(eq(error, splat(0.0F)), product, as<f32>(bit_or(toward_zero, splat(1))));
  }

  // Returns a value with the sign of the product's rounding error. Where subnormals are flushed, a
  // tiny scale is first made larger, or that error would be lost.
  Vec<f32> scaled_error(Vec<f32> x, Vec<f32> product) const {
    if constexpr (!kIsNeon32) return fma(x, splat(quant.scale), neg(product));
    const Vec<f32> scale = splat(quant.scale);
    const Vec<f32> larger = select(lt(scale, splat(0x1p-64F)), splat(0x1p64F), splat(1.0F));
    return fma(x, mul(scale, larger), mul(product, neg(larger)));
  }

  const Quantization quant;
};

[[gnu::noinline, gnu::flatten]] static inline Vec<s32> requantize_in_f64(
    Vec<f32> x, const RequantizeParams& params) {
  const Vec<s32> codes = quantize_in_f64(params.quant, [&](auto which) {
    return mul(widen(x, which), splat<f64>(params.quant.a.scale));
  });
  return limit(codes, splat(params.low), splat(params.high));
}

// `From` is a float, or the type of a quantized input's codes.
template <class From, class Code>
struct RequantizeStep
    : VectorStep<std::conditional_t<Floating<From>, f32, s32>, From, void, Code, false> {
  using Params = RequantizeParams;
  explicit RequantizeStep(const RequantizeParams& given) : params(given), original(given) {}

  Vec<s32> operator()(Vec<s32> codes) const {
    return (*this)(subtract_zero_point(codes, params.quant.a.zero_point));
  }

  Vec<s32> operator()(Vec<f32> x) const {
    if constexpr (Floating<From>) x = select(eq(x, x), x, splat(0.0F));
    // Clamping makes a saturated lane a whole number, so that it is never taken for a tie.
    const Vec<f32> steps = clamp(mul(x, splat(params.factor)), params.low_steps, params.high_steps);
    Vec<f32> distance = abs(subtract_nearest_integer(steps));
    if constexpr (sizeof(Code) == 2) distance = fma(abs(steps), splat(kRequantizeError), distance);
    if (any(le(splat(params.safe_distance), distance))) [[unlikely]]
      return requantize_in_f64(x, original);
    return add(round_to_int(steps), splat(params.quant.out.zero_point));
  }

#ifndef EW_SIMD_SVE
  static constexpr bool kTriesGroups = Floating<From> && sizeof(Code) == 1;

  // Four vectors share one test for ties, and are narrowed together. A NaN fails that test. So does
  // a sum that is too large for s32, unless it has saturated.
  bool try_group(u8* out, Vec<f32> x0, Vec<f32> x1, Vec<f32> x2, Vec<f32> x3) const {
    const auto sum = [&](Vec<f32> x) {
      return truncate_to_int(fma(x, splat(params.sum_factor), splat(params.sum_bias)));
    };
    const Vec<s32> s0 = sum(x0), s1 = sum(x1), s2 = sum(x2), s3 = sum(x3);
    if (any_in_window(kRequantizeGuard, s0, s1, s2, s3)) return false;
    const Vec<u8> codes =
        narrow<u8>(whole_parts(kRequantizeGuard, s0, s1), whole_parts(kRequantizeGuard, s2, s3));
    store(out, bit_xor(in_order<4>(codes), splat(params.lowest_code)), AllLanes{});
    return true;
  }
#endif

  // This copy stays in registers as long as its address is not taken.
  const RequantizeParams params;
  const RequantizeParams& original;
};

}  // namespace ew::cpu::EW_TARGET
