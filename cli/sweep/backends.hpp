// Which back ends a run sweeps.
#pragma once

#include "cli/options.hpp"

namespace ew::cli {

struct ChosenBackend {
  BackendEntry entry;
  BackendInfo info;
};

struct Lineup {
  std::vector<ChosenBackend> backends;
  std::optional<ChosenBackend> oracle;
};

// Those that were named, or else the default ones that can run here and are not the oracle. Throws
// `Error` if a named one cannot, or if there is none.
Lineup choose_backends(const RunOptions& options);

}  // namespace ew::cli
