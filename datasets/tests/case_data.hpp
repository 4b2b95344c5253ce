// A case's data, for tests.
#pragma once

#include "datasets/inputs.hpp"

namespace ew {

// Calls `visit(problem, pair)` for each output element of each round.
template <class Visit>
void for_each_pair(InputSource& source, const Case& test, Visit visit) {
  const Problem problem = problem_of(test).value();
  Offsets offsets;
  offsets.assign(problem);
  source.start(test, problem, offsets);
  Inputs inputs;
  for (std::int64_t round = 0; round < test.rounds; ++round) {
    source.draw(inputs);
    for (const Operands& pair : inputs) visit(problem, pair);
  }
}

}  // namespace ew
