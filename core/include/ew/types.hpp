// Element types, ops and their options. docs/semantics.md says what each means.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

namespace ew {

// Enumerators keep their values: new ones go last.

/// `f16` and `bf16` elements are their bits in a `uint16_t`. A `boolean` is one byte: an output is
/// 0 or 1, and any input other than 0 is true.
enum class Type {
  f32,
  f16,
  s8,
  u8,
  s16,
  u16,
  s32,
  u32,
  qasymm8,
  qasymm8_signed,
  qsymm16,
  bf16,
  s64,
  boolean
};

enum class Op {
  add,
  sub,
  mul,
  div,
  min,
  max,
  squared_diff,
  prelu,
  pow,
  equal,
  not_equal,
  greater,
  greater_equal,
  less,
  less_equal,
  rsqrt,
  exp,
  log,
  sin,
  round,
  neg,
  abs,
  relu,
  clamp,
  leaky_relu,
  sqrt,
  square,
  reciprocal,
  floor,
  ceil,
  copysign,
  bit_and,
  bit_or,
  bit_xor,
  bit_not,
  select,
  cast,
  cos,
  atan,
  tanh,
  erf,
  sigmoid,
  silu,
  gelu,
  gelu_tanh,
  elu,
  softplus,
  hard_swish,
};

/// What an integer result outside its type's range becomes.
enum class Overflow { wrap, saturate };

/// Where a quantized result goes when it lies exactly between two codes.
enum class Rounding { half_even, half_away, half_up };

/// A code stands for (code - zero_point) * scale.
struct Quantization {
  float scale = 1;
  std::int32_t zero_point = 0;

  bool operator==(const Quantization&) const = default;
};

/// Bytes in one element.
std::size_t size_of(Type type);

/// The spellings of the command line and the result files.
std::string_view name(Type type);
std::string_view name(Op op);
std::string_view name(Overflow overflow);
std::string_view name(Rounding rounding);

}  // namespace ew
