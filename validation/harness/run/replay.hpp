// How to see a finding again: a command and, on request, files.
#pragma once

#include "validation/harness/run.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {

// Makes the folder of --save, so that long work is not done for nothing. Throws `Error`.
void prepare_to_save(const RunRequest& options);

// Fills in each finding's `replay` and `files`. Files that cannot be written cost only a warning.
void add_replays(const RunRequest& options, const BackendEntry& backend, const SweepPlan& plan,
                 const RunObserver& observer, BackendResult& result);

}  // namespace ew
