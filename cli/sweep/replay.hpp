// How to see a finding again: a command and, on request, files.
#pragma once

#include "cli/options.hpp"
#include "validation/sweep.hpp"

namespace ew::cli {

// Makes the folder of --save, so that long work is not done for nothing. Throws `Error`.
void prepare_to_save(const RunOptions& options);

// Fills in each finding's `replay` and `files`. Files that cannot be written cost only a warning.
void add_replays(const RunOptions& options, const BackendEntry& backend, const SweepPlan& plan,
                 BackendResult& result);

}  // namespace ew::cli
