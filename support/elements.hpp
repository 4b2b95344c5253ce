// Elements and their places, as users read and write them.
#pragma once

#include <string>

#include "ew/operation.hpp"

namespace ew {

// The shortest text that reads back as the same stored value.
std::string element_text(Type type, double value);

// The coordinates of a flat row-major index: "[1,0,2]".
std::string index_text(const Shape& shape, std::int64_t index);

// Whether the type can store the value unchanged. Any NaN counts as the same.
bool holds_exactly(Type type, double value);

}  // namespace ew
