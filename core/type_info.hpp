// The table of element types.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "ew/types.hpp"

namespace ew {

enum class TypeClass { floating, integer, quantized, boolean };

struct TypeInfo {
  Type type;
  std::string_view name;
  TypeClass type_class;
  std::size_t size;
  Type storage;  // The plain type that holds a quantized type's codes; otherwise the type itself.
  std::int64_t min;  // The range of integers and codes; 0 for floats.
  std::int64_t max;
  unsigned fraction_bits = 0;  // The significand bits that a float stores; 0 for other types.
};

inline constexpr auto kTypes = std::to_array<TypeInfo>({
    {Type::f32, "f32", TypeClass::floating, 4, Type::f32, 0, 0, 23},
    {Type::f16, "f16", TypeClass::floating, 2, Type::f16, 0, 0, 10},
    {Type::s8, "s8", TypeClass::integer, 1, Type::s8, INT8_MIN, INT8_MAX},
    {Type::u8, "u8", TypeClass::integer, 1, Type::u8, 0, UINT8_MAX},
    {Type::s16, "s16", TypeClass::integer, 2, Type::s16, INT16_MIN, INT16_MAX},
    {Type::u16, "u16", TypeClass::integer, 2, Type::u16, 0, UINT16_MAX},
    {Type::s32, "s32", TypeClass::integer, 4, Type::s32, INT32_MIN, INT32_MAX},
    {Type::u32, "u32", TypeClass::integer, 4, Type::u32, 0, UINT32_MAX},
    {Type::qasymm8, "qasymm8", TypeClass::quantized, 1, Type::u8, 0, UINT8_MAX},
    {Type::qasymm8_signed, "qasymm8_signed", TypeClass::quantized, 1, Type::s8, INT8_MIN, INT8_MAX},
    {Type::qsymm16, "qsymm16", TypeClass::quantized, 2, Type::s16, INT16_MIN, INT16_MAX},
    {Type::bf16, "bf16", TypeClass::floating, 2, Type::bf16, 0, 0, 7},
    {Type::s64, "s64", TypeClass::integer, 8, Type::s64, INT64_MIN, INT64_MAX},
    {Type::boolean, "bool", TypeClass::boolean, 1, Type::boolean, 0, 1},
});

constexpr const TypeInfo& info(Type type) { return kTypes[static_cast<std::size_t>(type)]; }

constexpr bool is_float(Type type) { return info(type).type_class == TypeClass::floating; }
constexpr bool is_integer(Type type) { return info(type).type_class == TypeClass::integer; }
constexpr bool is_quantized(Type type) { return info(type).type_class == TypeClass::quantized; }

// The bits in one element.
constexpr unsigned width_of(Type type) { return 8 * static_cast<unsigned>(info(type).size); }

// These two take a float type.
constexpr unsigned fraction_width(Type type) { return info(type).fraction_bits; }
constexpr int exponent_bias(Type type) {
  return (1 << (width_of(type) - fraction_width(type) - 2)) - 1;
}

}  // namespace ew
