// Casts to and from the quantized types. quantized/requantize.cpp works out the parameters.
#pragma once

#include "kernels/ops/casts.hpp"
#include "kernels/ops/quantized/f64.hpp"

namespace ew::cpu::EW_TARGET {

template <class Code, class To>
struct DequantizeStep : VectorStep<s32, Code, void, To, false> {
  using Params = Quantizations;
  explicit DequantizeStep(const Quantizations& given) : quant(given.a) {}

  Vec<f32> operator()(Vec<s32> codes) const {
    const Vec<f32> x = subtract_zero_point(codes, quant.zero_point);
    const Vec<f32> product = mul(x, splat(quant.scale));
    if constexpr (OneOf<To, f32>) return product;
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
  x = select(eq(x, x), x, splat(0.0F));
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
    // Clamping makes a saturated lane a whole number, so that it is never taken for a tie.
    const Vec<f32> steps = clamp(mul(x, splat(params.factor)), params.low_steps, params.high_steps);
    Vec<f32> distance = abs(subtract_nearest_integer(steps));
    if constexpr (sizeof(Code) == 2) distance = fma(abs(steps), splat(kRequantizeError), distance);
    // Comparing the bits also catches a NaN.
    if (any(le(as<u32>(splat(params.safe_distance)), as<u32>(distance)))) [[unlikely]]
      return requantize_in_f64(x, original);
    return add(round_to_int(steps), splat(params.quant.out.zero_point));
  }

  const RequantizeParams
      params;  // This copy stays in registers as long as its address is not taken.
  const RequantizeParams& original;
};

}  // namespace ew::cpu::EW_TARGET
