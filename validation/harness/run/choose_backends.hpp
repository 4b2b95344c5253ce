// Which back ends a run sweeps.
#pragma once

#include "datasets/suites.hpp"
#include "validation/harness/run.hpp"
#include "validation/harness/selection/cases_file.hpp"

namespace ew {

struct ChosenBackend {
  BackendEntry entry;
  BackendInfo info;
  std::string unambiguous_name = {};  // After --backend, it means this one alone.
};

struct ChosenBackends {
  std::vector<ChosenBackend> backends;
  std::optional<ChosenBackend> oracle;

  // What suites need to know of one of `backends` in a cell, and which op options it or the oracle
  // keeps from varying there.
  Capabilities capabilities(const ChosenBackend& backend, const Cell& cell) const;
  CaseText fixed_options(const ChosenBackend& backend, const Cell& cell) const;

  double least_timeout() const;
};

// Chooses the back ends that were named, or else the default ones that can run here and are not the
// oracle. Throws `Error` if a named one cannot, or if there is none. Each but the oracle is told
// the contract when it is opened.
ChosenBackends choose_backends(const RunRequest& options, const Contract& contract,
                               const RunObserver& observer);

}  // namespace ew
