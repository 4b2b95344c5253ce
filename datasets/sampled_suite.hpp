// The parts of smoke and full that sample the axes of axes.hpp.
#pragma once

#include "datasets/suites.hpp"

namespace ew {

// The cases of `core` and `full` must never change, since stored results are compared with them.
// `sample` is a few of `core`'s kinds of case, drawn anew.
enum class Sampling { sample, core, full };

struct SampledCases {
  std::vector<Case> cases;
  std::size_t portable = 0;  // How many at the start are the same for every back end.
};

SampledCases sampled_cases(Sampling sampling, const Cell& cell, const Capabilities& capabilities,
                           std::uint64_t seed);

}  // namespace ew
