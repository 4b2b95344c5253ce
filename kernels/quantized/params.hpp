// What `configure` works out for the quantized kernels. Plain data, like target.hpp.
// Below, x and y are the input codes less their zero points.
#pragma once

#include <cstdint>

#include "ew/types.hpp"

namespace ew::cpu {

// The definition itself, in f64.
struct Recipe {
  Quantization a, b, out;
  Rounding rounding;
};

// An f32 estimate of the result in output steps, made from x, y and two factors. A lane is safe
// while |estimate - its nearest integer| + |estimate| * relative_error < safe_distance.
struct Estimate {
  Recipe recipe;
  float factor_a, factor_b;
  float relative_error, safe_distance;
};

// A sum with `shift` fraction bits, whose whole part is the output code or, only if its fraction is
// below `window`, possibly one above it. `window` is a power of two, and `shift` at least 16.
struct Guard {
  std::int32_t shift, window;
};

// For 8-bit types, the estimate is scaled by 2^16 and offset by `bias` to become such a sum.
struct ScaledEstimate {
  Recipe recipe;
  float factor_a, factor_b, bias;
  std::int32_t window;
};

// bias + u * a + v * b, where u and v are 8-bit codes counted from their type's lowest.
// The weights are below 2^22 in size, and the sum fits 32 bits.
struct Weights {
  std::int32_t bias, a, b;
};

// 8-bit add and sub.
struct FixedPoint {
  Recipe recipe;
  Weights sum;
  Guard guard;

  // For kFixedTies. With n the sum's whole part, bias + u * a + v * b - n * out is, modulo 2^16, a
  // multiple of the exact result's distance above the tie under n.
  struct {
    std::uint16_t bias, a, b, out;
  } excess;
  // A tie goes down if n + offset has the bit `mask`.
  struct {
    std::uint16_t offset, mask;
  } tie_down;
};

// 8-bit add and sub, with each weight as three signed digits in base 256.
struct Digits {
  struct Pair {
    std::int8_t a, b;
  };
  Recipe recipe;
  Pair low, middle, high;
  std::int16_t middle_bias, high_bias;
  std::uint16_t guard;  // The bits of the 13-bit fraction of which a safe lane has one.
};

// qsymm16 add and sub, with each weight as two signed digits in base 2^16. `sum >> shift` is the
// output code if `sum & guard` is not 0.
struct WideSum {
  struct Pair {
    std::int16_t a, b;
  };
  Recipe recipe;
  Pair low, high;
  std::int32_t bias, shift, guard;
};

// qsymm16 mul. The sum is x * y * fraction / 2^31 + bias, and is read like WideSum's.
struct WideProduct {
  Recipe recipe;
  std::int32_t fraction, bias, shift, guard;
};

struct ZeroPoints {
  std::int16_t a, b, out;
};

// 8-bit mul. The steps are x * y * factor rounded half to even (kProvenFused), or
// x * y * fraction / 2^31 rounded half up (kProven).
struct ProvenProduct {
  ZeroPoints zero;
  float factor;
  std::int32_t fraction;
};

// 8-bit min and max. An input's output code is (x * (whole + fraction / 2^15) + bias) >> shift.
struct ProvenChoice {
  struct Factor {
    std::int16_t whole, fraction;
  };
  ZeroPoints zero;
  Factor a, b;
  std::int16_t bias, shift;
};

// Comparisons: x * a - y * b has the sign of the difference of the dequantized inputs.
struct Ratio {
  std::int32_t a, b;
  std::int32_t bias;  // For 8-bit types: makes `Weights` of this, with -b.
};

}  // namespace ew::cpu
