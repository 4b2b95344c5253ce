// The back ends that ship with ewcheck.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "validation/backends/backend.hpp"

namespace ew {

// The switches that change which code a built-in back end runs. Replay commands repeat them.
struct BackendSettings {
  bool base_isa = false;    // --base-isa: no optional CPU extensions.
  std::string cl_device;    // --cl-device: an index or part of a name; empty prefers a GPU.
  bool cl_no_fp64 = false;  // --cl-no-fp64
  bool cl_tune = false;     // --cl-tune
  std::vector<std::string> plugins;  // --plugin

  // The settings as they would be typed on the command line.
  std::vector<std::string> flags() const;
};

// `reference` first, then every other, whether or not it can run here.
std::vector<BackendEntry> builtin_backends(const BackendSettings& settings = {});

// The entry called `name`, or an error that suggests the nearest.
Result<BackendEntry> find_backend(const std::vector<BackendEntry>& entries, std::string_view name);

// Opens the entry's back end, or throws an `Error` that names it. Only a worker may call this.
std::unique_ptr<Backend> open_backend(const BackendEntry& entry);

}  // namespace ew
