// The parameters that `configure` works out for the quantized kernels. They are plain data, because
// the targets read them (see target.hpp). Below, x and y are the input codes less their zero
// points, and a step is the difference in value between two neighbouring codes.
#pragma once

#include <cstdint>

#include "ew/types.hpp"

namespace ew::cpu {

// All that the definition of a quantized op needs.
struct Quantizations {
  Quantization a, b, out;
  Rounding rounding;
};

// The estimate for qsymm16 is the result in output steps, made in f32 from x, y and two factors. A
// lane rounds correctly if |estimate - its nearest integer| + |estimate| * relative_error <
// safe_distance.
struct Estimate16Params {
  Quantizations quant;
  float factor_a, factor_b;
  float relative_error, safe_distance;
};

// The estimate of a cast to a quantized type is x * factor, where x may also be a float input. It
// is limited to the codes from `low` to `high`, which are that many steps from the zero point. A
// lane rounds correctly if its distance from the nearest integer is below `safe_distance`, after
// adding |estimate| * kRequantizeError if the codes have 16 bits.
struct RequantizeParams {
  Quantizations quant;
  float factor, safe_distance;
  std::int32_t low, high;
  float low_steps, high_steps;
  // For 8-bit codes, x * sum_factor + sum_bias is a fixed-point sum with `kRequantizeGuard`, whose
  // codes are counted from the lowest. Both are 0, which the guard refuses, if no sum can be
  // trusted.
  float sum_factor, sum_bias;
  std::uint8_t lowest_code;
};

// This is a little more than the two roundings, of the factor and of the product.
inline constexpr float kRequantizeError = 0x1.1p-23F;

// Says when a fixed-point sum is too near a rounding tie to trust. The sum has `shift` fraction
// bits, and its integer part is the output code. Only if its fraction is below `window` may the
// integer part be one too high. `window` is a power of two, and `shift` is at least 16.
struct TieGuard {
  std::int32_t shift, window;
};

// The factor's rounding, the sum's and its truncation each move that sum by at most 1.
inline constexpr std::int32_t kRequantizeSumError = 3;
inline constexpr TieGuard kRequantizeGuard = {16, 8};

// The estimate for 8-bit types is scaled by 2^16 and offset by `bias`, which makes it such a sum.
struct Estimate8Params {
  Quantizations quant;
  float factor_a, factor_b, bias;
  std::int32_t window;
};

// The sum is bias + u * a + v * b, where u and v are 8-bit codes counted from their type's lowest
// code. The weights are below 2^22 in magnitude, and the sum fits 32 bits.
struct SumWeights {
  std::int32_t bias, a, b;
};

// What `kFixedPointExactTies` adds to a sum. Let n be the sum's integer part, and let u and v be
// the codes, counted from the lowest if they have 8 bits.
struct ExactTies {
  // Modulo 2^16, bias + u * a + v * b - n * out is a multiple of the distance by which the exact
  // result lies above the tie between n - 1 and n.
  struct {
    std::uint16_t bias, a, b, out;
  } excess;
  // An exact tie rounds down to n - 1 if n + offset has the bit `mask` set.
  struct {
    std::uint16_t offset, mask;
  } down;
};

// The parameters of 8-bit add and sub.
struct FixedPointParams {
  Quantizations quant;
  SumWeights sum;
  TieGuard guard;
  ExactTies ties;
};

// The parameters of 8-bit add and sub, with each weight as three signed digits in base 256.
struct LongMultiplyParams {
  struct Pair {
    std::int8_t a, b;
  };
  Quantizations quant;
  Pair low, middle, high;
  std::int16_t middle_bias, high_bias;
  // A lane is far enough from a tie if its 13-bit fraction has one of these bits set.
  std::uint16_t guard;
};

// The parameters of qsymm16 add and sub, with each weight as two signed digits in base 2^16. `sum
// >> shift` is the output code if `sum & guard` is not 0.
struct FixedPoint16SumParams {
  struct Pair {
    std::int16_t a, b;
  };
  Quantizations quant;
  Pair low, high;
  std::int32_t bias, shift, guard;
  ExactTies ties;
};

// The window of the qsymm16 sums, which is what their `guard` leaves of the fraction.
inline constexpr std::int32_t kWindow16 = 4;

// The parameters of qsymm16 mul. The sum is x * y * fraction / 2^31 + bias, and `shift` and `guard`
// apply to it as above.
struct FixedPoint16MulParams {
  Quantizations quant;
  std::int32_t fraction, bias, shift, guard;
};

struct ZeroPoints {
  std::int16_t a, b, out;
};

// The parameters of 8-bit mul. With `kVerifiedFma` the result in output steps is x * y * factor,
// rounded half to even. With `kVerifiedInteger` it is x * y * fraction / 2^31, rounded half up.
struct VerifiedMulParams {
  ZeroPoints zero;
  float factor;
  std::int32_t fraction;
};

// The parameters of 8-bit min and max. An input x becomes the output code (x * (whole + fraction /
// 2^15) + bias) >> shift. A unary op that is made of lines applies both factors to its one input.
struct VerifiedMinMaxParams {
  struct Factor {
    std::int16_t whole, fraction;
  };
  ZeroPoints zero;
  Factor a, b;
  std::int16_t bias, shift;
};

// The parameters of min, max, div and prelu, and of qsymm16 mul. The result in output steps is the
// op's estimate, rounded half to even.
struct VerifiedEstimateParams {
  ZeroPoints zero;
  float factor_a, factor_b;
};

// The parameters of comparisons. x * a - y * b has the same sign as the difference of the
// dequantized inputs.
struct ScaleRatioParams {
  std::int32_t a, b;
  std::int32_t bias;  // The 8-bit types compute that as the `SumWeights` {bias, a, -b}.
};

}  // namespace ew::cpu
