// The part of diagnosis that takes new processes.
#pragma once

#include "validation/diagnosis/lead.hpp"
#include "validation/sweep.hpp"

namespace ew {

// A lead, as the parent holds it.
struct CellLead {
  Lead lead;
  Slice slice;                          // The first that had it.
  std::vector<std::string> notes = {};  // More phrases for its diagnosis.
};

struct Rerun {
  std::vector<CellLead> leads;
  Counts counts;
};

// Runs these cases in a new worker, and shrinks nothing.
using RunAlone = std::function<Rerun(const BackendEntry&, const CaseList&)>;

// Shrinks crashes, and notes which failures depend on earlier cases or on the SVE vector length.
// Opening a back end can be slow, so only the first leads get this.
void follow_up(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
               const RunAlone& run_alone, std::span<CellLead> leads);

}  // namespace ew
