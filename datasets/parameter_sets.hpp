// The values of `alpha` and the bounds of a clamp that suites choose from.
#pragma once

#include <vector>

#include "datasets/case.hpp"

namespace ew {

// Whether the op is of no interest without a parameter. A fused clamp is only an option.
constexpr bool needs_parameters(Op op) { return op == Op::clamp || has_flag(op, kHasAlpha); }

// Each is valid for a cell whose output has this quantization. The first is an everyday one, under
// which every branch of the op is taken. There are none if the op takes no parameter.
std::vector<Parameters> parameter_sets(const Cell& cell, Quantization out);

}  // namespace ew
