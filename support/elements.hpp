// Elements and their places, as users read and write them.
#pragma once

#include <optional>
#include <string>

#include "core/element.hpp"
#include "ew/operation.hpp"
#include "ew/status.hpp"

namespace ew {

// The shortest text that reads back as the same value.
std::string element_text(Type type, Bits bits);

// Whether the text is a number as C writes one, or a bit pattern such as "bits:0x3f800000".
bool is_element_text(std::string_view text);

// Reads such a text. Floats round to the type but may not overflow it, and integers and codes must
// fit exactly. The reason for a refusal continues a sentence about the value: "does not fit u8".
Result<Bits> parse_element(Type type, const std::string& text);

// The coordinates of a flat row-major index: "[1,0,2]".
std::string index_text(const Shape& shape, std::int64_t index);

// The element of the type that has exactly this value, if there is one. Any NaN counts as the same.
std::optional<Bits> exact_element(Type type, double value);
std::optional<Bits> exact_element(Type type, std::int64_t value);

// A whole number is held as an integer, so that equal numbers are equal however they were spelled.
Number number_of(double value);
Result<Number> parse_bound(const std::string& text);
std::string number_text(const Number& number);

}  // namespace ew
