// `run --write-contract`: sweeps the back ends again to find the tightest contract that they meet.
#pragma once

#include "validation/harness/run/choose_backends.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {

// Throws `Error` at once if the run could not give a contract.
void check_can_write_contract(const RunRequest& request);

// Writes the file for the cells that `results` checked. `plan` is that of the run. If there are
// none, or if the search is interrupted, it writes and returns nothing.
std::optional<WrittenContract> write_tightest_contract(const RunRequest& request,
                                                       const ChosenBackends& chosen,
                                                       const SweepPlan& plan,
                                                       const Results& results,
                                                       const RunObserver& observer);

}  // namespace ew
