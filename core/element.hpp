// One element in memory, as a double. Every stored value of every type is exactly a double; for a
// quantized type that value is the code.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>

#include "core/type_info.hpp"

namespace ew {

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

// Rounds once, to nearest even.
constexpr std::uint16_t double_to_f16(double value) {
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const std::uint64_t sign = (bits >> 48U) & 0x8000U;
  const int exponent = static_cast<int>((bits >> 52U) & 0x7FFU) - 1023;
  if (value != value) return static_cast<std::uint16_t>(sign | 0x7E00U);
  if (exponent > 15) return static_cast<std::uint16_t>(sign | 0x7C00U);
  if (exponent < -25) return static_cast<std::uint16_t>(sign);
  const int binade = std::max(exponent, -14);
  const auto dropped = static_cast<unsigned>(42 + binade - exponent);
  const std::uint64_t significand = (bits & ((1ULL << 52U) - 1)) | 1ULL << 52U;
  const std::uint64_t odd = (significand >> dropped) & 1U;
  const std::uint64_t rounded = (significand + (1ULL << (dropped - 1)) - 1 + odd) >> dropped;
  // The leading bit, and a carry out of it, each add one to the exponent field.
  return static_cast<std::uint16_t>(sign |
                                    ((static_cast<std::uint64_t>(binade + 14) << 10U) + rounded));
}

// The nearest value of a float type.
inline double round_to(Type type, double value) {
  return type == Type::f32 ? static_cast<float>(value) : f16_to_double(double_to_f16(value));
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

inline double read_element(Type type, const void* base, std::int64_t index) {
  switch (info(type).storage) {
    case Type::f32: return read_as<float>(base, index);
    case Type::f16: return f16_to_double(read_as<std::uint16_t>(base, index));
    case Type::s8: return read_as<std::int8_t>(base, index);
    case Type::u8: return read_as<std::uint8_t>(base, index);
    case Type::s16: return read_as<std::int16_t>(base, index);
    case Type::u16: return read_as<std::uint16_t>(base, index);
    case Type::s32: return read_as<std::int32_t>(base, index);
    default: return read_as<std::uint32_t>(base, index);
  }
}

// Floats are rounded to the type. Integers and codes must be whole and within its range.
inline void write_element(Type type, void* base, std::int64_t index, double value) {
  if (type == Type::f32) return write_as(base, index, static_cast<float>(value));
  if (type == Type::f16) return write_as(base, index, double_to_f16(value));
  const auto whole = static_cast<std::int64_t>(value);
  switch (info(type).size) {
    case 1: return write_as(base, index, static_cast<std::uint8_t>(whole));
    case 2: return write_as(base, index, static_cast<std::uint16_t>(whole));
    default: return write_as(base, index, static_cast<std::uint32_t>(whole));
  }
}

}  // namespace ew
