// What each back end offers on this machine, found out in forked processes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/backends/builtin.hpp"

namespace ew {

// What a back end answers for one cell, with contiguous tensors and realistic scales.
struct CellListing {
  std::string cell;
  std::string kernel;   // Empty if it does not take the cell.
  std::string refusal;  // Why not.
};

struct BackendListing {
  std::string name;
  std::optional<std::string> unavailable = {};  // The reason.
  BackendInfo info = {};
  std::vector<CellListing> cells = {};
  Origin origin = Origin::builtin;  // Of one that is available.
};

// A back end that crashes, or is silent for `timeout` seconds, is unavailable for that reason.
BackendListing probe_backend(const BackendEntry& entry, bool with_cells, double timeout);

// Probes the plug-ins' back ends, or every back end if there is no plug-in. Without Python it
// leaves out the runtimes.
std::vector<BackendListing> list_backends(const BackendSettings& settings);

// The JSON of `ewcheck list`.
std::string write_listings(const std::vector<BackendListing>& listings);

}  // namespace ew
