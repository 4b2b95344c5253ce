// The part of diagnosis that takes new processes.
#pragma once

#include "validation/diagnosis/cell_failure.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {

struct Rerun {
  std::vector<CellFailure> groups;
  Counts counts;
};

// Runs these cases in a new worker, and shrinks nothing.
using RunAlone = std::function<Rerun(const BackendEntry&, const CaseList&)>;

// Shrinks and explains crashes and failures of a first call, and notes which failures depend on
// earlier cases or on the SVE vector length.
// Opening a back end can be slow, so only the first groups get this.
void follow_up(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
               const RunAlone& run_alone, std::span<CellFailure> groups);

}  // namespace ew
