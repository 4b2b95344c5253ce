// Cases for each thing by which libraries choose a path: shape, layout, alignment, addresses, a
// single operand's value, scales and state. Each is varied by itself, and then all at random.
#pragma once

#include "datasets/case_maker.hpp"

namespace ew {

// The case that comes first. It is threaded if the back end has threads, since what a library sets
// up in its first call is most at risk then.
Case first_case(const CaseMaker& maker);

std::vector<Case> path_cases(const CaseMaker& maker);

// Cases in which all those things are drawn at random.
std::vector<Case> mixed_cases(const CaseMaker& maker, std::uint64_t seed);

}  // namespace ew
