// Which back ends a run sweeps.
#pragma once

#include "cli/options.hpp"

namespace ew::cli {

struct ChosenBackend {
  BackendEntry entry;
  BackendInfo info;
};

// Those that were named, or else the default ones that can run here. Throws `Error` if a named one
// cannot, or if there is none.
std::vector<ChosenBackend> choose_backends(const RunOptions& options);

}  // namespace ew::cli
