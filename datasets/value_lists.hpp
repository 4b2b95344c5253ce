// The fixed lists behind the `special` and `limits` kinds of values.
#pragma once

#include <vector>

#include "core/element.hpp"
#include "ew/operation.hpp"

namespace ew {

// Zeros, ones, infinities and the like. There are few enough to try every pair of them in a tail.
std::vector<Bits> special_values(const TensorInfo& tensor);

// A longer list, of the values around each point at which a type or a conversion changes behaviour.
std::vector<Bits> limit_values(const TensorInfo& tensor);

}  // namespace ew
