// Elements as bit patterns, which unlike doubles keep signalling NaNs as they are.
#pragma once

#include "core/element.hpp"

namespace ew {

// One element of any type, extended with zeros.
using Bits = std::uint32_t;

// The inputs of one output element. Unary ops ignore `b`.
struct Pair {
  Bits a = 0;
  Bits b = 0;

  bool operator==(const Pair&) const = default;
};

constexpr unsigned width_of(Type type) { return 8 * static_cast<unsigned>(info(type).size); }
constexpr Bits mask_of(Type type) { return ~Bits{0} >> (32 - width_of(type)); }
constexpr Bits top_bit(Type type) { return Bits{1} << (width_of(type) - 1); }

// These two take a float type.
constexpr unsigned fraction_width(Type type) { return type == Type::f32 ? 23 : 10; }
constexpr int exponent_bias(Type type) { return type == Type::f32 ? 127 : 15; }

static_assert(std::endian::native == std::endian::little, "narrow elements are the low bytes");

inline double to_value(Type type, Bits bits) { return read_element(type, &bits, 0); }

inline Bits to_bits(Type type, double value) {
  Bits bits = 0;
  write_element(type, &bits, 0, value);
  return bits;
}

// One pattern for all NaNs, so that results compare as the semantics say.
constexpr Bits canonical(Type type, Bits bits) {
  if (!is_float(type)) return bits;
  const Bits infinity = static_cast<Bits>(2 * exponent_bias(type) + 1) << fraction_width(type);
  return (bits & (top_bit(type) - 1)) > infinity ? mask_of(type) : bits;
}

}  // namespace ew
