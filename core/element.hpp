// One element, held as its bit pattern. Unlike a double, that keeps every 64-bit integer and every
// NaN as it is. The value of a quantized element is its code.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/inputs.hpp"
#include "core/type_info.hpp"

namespace ew {

// One element of any type, extended with zeros.
using Bits = std::uint64_t;

// The input elements from which one output element is computed.
using Operands = PerInput<Bits>;

constexpr Bits mask_of(Type type) { return ~Bits{0} >> (64 - width_of(type)); }
constexpr Bits top_bit(Type type) { return Bits{1} << (width_of(type) - 1); }

constexpr double f16_to_double(std::uint16_t bits) {
  const std::uint64_t exponent = (bits >> 10U) & 0x1FU;
  const std::uint64_t fraction = bits & 0x3FFU;
  const std::uint64_t biased = exponent == 0x1F ? 0x7FF : exponent + (1023 - 15);
  const std::uint64_t quiet = exponent == 0x1F && fraction != 0 ? 0x200 : 0;
  const double size = exponent == 0
                          ? static_cast<double>(fraction) * 0x1p-24
                          : std::bit_cast<double>(biased << 52U | (fraction | quiet) << 42U);
  return (bits & 0x8000U) != 0 ? -size : size;
}

// Rounds once, to nearest even, into a float type of 16 bits.
template <Type kType>
constexpr std::uint16_t double_to_half_width(double value) {
  constexpr unsigned kDigits = fraction_width(kType);
  constexpr int kBias = exponent_bias(kType);
  constexpr std::uint64_t kInfinity = std::uint64_t{2 * kBias + 1} << kDigits;
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t sign = (bits >> 48U) & 0x8000U;
  const int exponent = static_cast<int>((bits >> 52U) & 0x7FFU) - 1023;
  if (value != value) return static_cast<std::uint16_t>(sign | kInfinity | 1U << (kDigits - 1));
  if (exponent > kBias) return static_cast<std::uint16_t>(sign | kInfinity);
  if (exponent < -kBias - static_cast<int>(kDigits)) return static_cast<std::uint16_t>(sign);
  const int binade = std::max(exponent, 1 - kBias);
  const unsigned dropped = 52 - kDigits + static_cast<unsigned>(binade - exponent);
  const std::uint64_t significand = (bits & ((1ULL << 52U) - 1)) | 1ULL << 52U;
  const std::uint64_t odd = (significand >> dropped) & 1U;
  const std::uint64_t rounded = (significand + (1ULL << (dropped - 1)) - 1 + odd) >> dropped;
  // The leading bit, and a carry out of it, each add one to the exponent field.
  return static_cast<std::uint16_t>(
      sign | ((static_cast<std::uint64_t>(binade + kBias - 1) << kDigits) + rounded));
}

constexpr std::uint16_t double_to_f16(double value) {
  return double_to_half_width<Type::f16>(value);
}

// The value of an element of an integer or quantized type.
constexpr std::int64_t to_integer(Type type, Bits bits) {
  const Bits sign = info(type).min < 0 ? top_bit(type) : 0;
  return static_cast<std::int64_t>((bits ^ sign) - sign);
}

// The element of an integer or quantized type that has the low bits of `value`.
constexpr Bits from_integer(Type type, std::int64_t value) {
  return static_cast<Bits>(value) & mask_of(type);
}

// The value of an element of any type. An integer beyond 2^53 is rounded, so code that has to be
// exact on integers uses `to_integer`.
constexpr double to_real(Type type, Bits bits) {
  if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  if (type == Type::f16) return f16_to_double(static_cast<std::uint16_t>(bits));
  if (type == Type::bf16) return std::bit_cast<float>(static_cast<std::uint32_t>(bits << 16U));
  return static_cast<double>(to_integer(type, bits));
}

// For a float type, the nearest element. For any other the value must be within the type's range,
// and its fraction is dropped.
constexpr Bits from_real(Type type, double value) {
  if (type == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(value));
  if (type == Type::f16) return double_to_f16(value);
  if (type == Type::bf16) return double_to_half_width<Type::bf16>(value);
  // The largest s64 has become 2^63 on its way to a double.
  return from_integer(type, value >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(value));
}

// A double that rounds to any float type as the whole number itself would. It keeps the leading
// bits, and whether any of the others is set.
constexpr double double_for_rounding(std::int64_t whole) {
  constexpr std::int64_t kLowBits = (1 << 11) - 1;
  const bool fits = whole > -(std::int64_t{1} << 53) && whole < std::int64_t{1} << 53;
  return static_cast<double>(
      fits || (whole & kLowBits) == 0 ? whole : (whole & ~kLowBits) | (kLowBits + 1));
}

// The nearest value of a float type.
constexpr double round_to(Type type, double value) { return to_real(type, from_real(type, value)); }

// The bits of a float type's positive infinity. The pattern below it is the largest finite value.
constexpr Bits infinity_bits(Type type) {
  return static_cast<Bits>(2 * exponent_bias(type) + 1) << fraction_width(type);
}

// Gives all NaNs one pattern, so that results compare as the semantics say.
constexpr Bits canonical(Type type, Bits bits) {
  const bool is_nan = is_float(type) && (bits & (top_bit(type) - 1)) > infinity_bits(type);
  return is_nan ? mask_of(type) : bits;
}

template <class T>
T read_as(const void* base, std::int64_t index) {
  T value;
  std::memcpy(&value, static_cast<const T*>(base) + index, sizeof value);
  return value;
}

template <class T>
void write_as(void* base, std::int64_t index, T value) {
  std::memcpy(static_cast<T*>(base) + index, &value, sizeof value);
}

// Calls `visit` with a zero of the unsigned type that is as wide as an element.
template <class Visit>
auto with_width(Type type, Visit visit) {
  switch (info(type).size) {
    case 1: return visit(std::uint8_t{});
    case 2: return visit(std::uint16_t{});
    case 4: return visit(std::uint32_t{});
    default: return visit(std::uint64_t{});
  }
}

inline Bits read_bits(Type type, const void* base, std::int64_t index) {
  return with_width(type, [=]<class T>(T) -> Bits { return read_as<T>(base, index); });
}

inline void write_bits(Type type, void* base, std::int64_t index, Bits bits) {
  with_width(type, [=]<class T>(T) { write_as(base, index, static_cast<T>(bits)); });
}

inline double read_real(Type type, const void* base, std::int64_t index) {
  return to_real(type, read_bits(type, base, index));
}

inline void write_real(Type type, void* base, std::int64_t index, double value) {
  write_bits(type, base, index, from_real(type, value));
}

}  // namespace ew
