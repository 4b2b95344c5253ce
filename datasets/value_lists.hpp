// The fixed lists behind the `special`, `limits` and `favoured` kinds of values.
#pragma once

#include <vector>

#include "core/element.hpp"
#include "ew/operation.hpp"

namespace ew {

// Zeros, ones, infinities and the like. There are few enough to try every pair of them in a tail.
std::vector<Bits> special_values(const TensorInfo& tensor);

// A longer list, of the values around each point at which a type or a conversion changes behaviour.
std::vector<Bits> limit_values(const TensorInfo& tensor);

// The values for which libraries have short cuts when an operand is a single value, such as an
// exponent of 2 or a divisor that is a power of two.
std::vector<Bits> favoured_values(const TensorInfo& tensor);

// The element nearest to `value`, which for a quantized type counts codes from the zero point.
Bits nearest_element(const TensorInfo& tensor, double value);

}  // namespace ew
