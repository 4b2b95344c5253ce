// The suites that sample every axis: smoke and full.
#pragma once

#include "datasets/suites.hpp"

namespace ew {

CaseList sampled_cases(bool full, const Cell& cell, const Capabilities& capabilities,
                       std::uint64_t seed);

}  // namespace ew
