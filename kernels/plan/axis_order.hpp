// The order in which a whole run walks the axes. It is that of the output in memory, so tensors
// that are dense in the same order merge into one axis, whichever order that is.
#pragma once

#include <optional>

#include "core/problem.hpp"

namespace ew::cpu {

// Returns the same problem with its axes sorted by the output's strides, the largest first. It
// returns nothing if they are in that order already.
std::optional<Problem> in_memory_order(const Problem& problem);

}  // namespace ew::cpu
