// Sweeps one back end: cases go to forked workers, and what they find comes back as a result.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "datasets/suites.hpp"
#include "validation/backends/backend.hpp"
#include "validation/judge/contract.hpp"
#include "validation/process/child.hpp"
#include "validation/results/results.hpp"

namespace ew {

std::vector<Slice> select_slices(Suite suite, const std::vector<Cell>& cells);

Capabilities capabilities_of(const BackendInfo& info);

struct SweepPlan {
  std::vector<Slice> slices;  // Those of one cell are adjacent.
  // Gives the cases of a slice. The list is never empty, and is the same at every call. Its
  // first case does not depend on the slice's `loop_elements`.
  std::function<CaseList(const Slice&)> cases;
  std::uint64_t seed = 1;
  int jobs = 1;
  double timeout = kDefaultTimeout;  // Seconds for one round of one case.
  Contract contract = {};
  std::optional<BackendEntry> oracle = {};  // It takes the place of the reference.
  bool minimise = true;
  bool flush_to_zero = false;
  // Gives the name and the position of the layer that a slice belongs to, if there is one.
  std::function<std::optional<LayerResult>(const Slice&)> layer_of = {};
};

// It is told now and then what fraction of the work is done.
using ShowProgress = std::function<void(double)>;

// Returns early once `interrupted`, with the cases that it did not reach counted as skipped.
// Findings come without their replay commands.
BackendResult sweep(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
                    const ShowProgress& show_progress);

}  // namespace ew
