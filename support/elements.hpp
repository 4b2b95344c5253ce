// Elements and their places, as users read and write them.
#pragma once

#include <optional>
#include <string>

#include "core/element.hpp"
#include "ew/operation.hpp"

namespace ew {

// The shortest text that reads back as the same value.
std::string element_text(Type type, Bits bits);

// The coordinates of a flat row-major index: "[1,0,2]".
std::string index_text(const Shape& shape, std::int64_t index);

// The element of the type that has exactly this value, if there is one. Any NaN counts as the same.
std::optional<Bits> exact_element(Type type, double value);
std::optional<Bits> exact_element(Type type, std::int64_t value);

}  // namespace ew
