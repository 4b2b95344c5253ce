// Sweeps one back end: cases go to forked workers, and what they find comes back as a result.
#pragma once

#include <algorithm>
#include <functional>
#include <vector>

#include "datasets/suites.hpp"
#include "validation/backends/backend.hpp"
#include "validation/judge/contract.hpp"
#include "validation/results/results.hpp"

namespace ew {

inline constexpr double kDefaultTimeout = 20;

// A short timeout is meant for cases; a driver still needs its time to start.
constexpr double time_to_open(double timeout) { return std::max(timeout, kDefaultTimeout); }

struct Slice {
  Cell cell;
  int index = 0;
};

std::vector<Slice> select_slices(Suite suite, const std::vector<Cell>& cells);

Abilities abilities_of(const BackendInfo& info);

struct SweepPlan {
  std::vector<Slice> slices;  // Those of one cell are adjacent.
  // Never empty, and the same at every call.
  std::function<CaseList(const Slice&)> cases;
  std::uint64_t seed = 1;
  int jobs = 1;
  double timeout = kDefaultTimeout;  // Seconds for one round of one case.
  Contract contract = {};
  std::optional<BackendEntry> oracle = {};  // In place of the reference.
  bool minimise = true;
};

// Told now and then what fraction of the work is done.
using ShowProgress = std::function<void(double)>;

// Returns early once `interrupted`, with the cases that it did not reach counted as skipped.
// Findings come without their replay commands.
BackendResult sweep(const BackendEntry& backend, const BackendInfo& info, const SweepPlan& plan,
                    const ShowProgress& show_progress);

}  // namespace ew
