// The generator of hard inputs for casts, which depend on both types.
#pragma once

#include "core/element.hpp"
#include "core/problem.hpp"
#include "support/random.hpp"

namespace ew {

// Draws values on both sides of each boundary of the output's type, ties, and values so near a tie
// that rounding them twice gives another result.
Operands hard_cast(const Problem& problem, Random& random);

}  // namespace ew
