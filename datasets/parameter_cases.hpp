// The cases that vary an op's `alpha`, or the bounds of its clamp.
#pragma once

#include "datasets/case_maker.hpp"

namespace ew {

// There are none for a fused clamp unless the back end takes one.
std::vector<Case> parameter_cases(const CaseMaker& maker);

}  // namespace ew
