// The experiments on the values of a wrong element.
#pragma once

#include <functional>

#include "validation/diagnosis/failure_group.hpp"

namespace ew {

// Runs the group's case with ordinary values, and with other values for one input at a time. An
// input is pinned if the group had only a few values for it, and no other value `fails`.
void explain_values(FailureGroup& group, const std::function<bool(const Case&)>& fails);

}  // namespace ew
