// Every back end that a command can name: built-in ones, adapters and the user's plug-ins.
#pragma once

#include <vector>

#include "validation/backends/builtin.hpp"
#include "validation/process/child.hpp"

namespace ew {

// Each of `settings.plugins` is asked for its back ends in a forked process, which has `timeout`
// seconds. One that cannot be loaded is an error. A back end whose name is taken gets "@N" added,
// where its library is the Nth plug-in.
Result<std::vector<BackendEntry>> all_backends(const BackendSettings& settings,
                                               double timeout = kDefaultTimeout);

// What is meant when none is named: those of the plug-ins, or else the built-in kernels.
std::vector<BackendEntry> default_backends(std::vector<BackendEntry> entries);

}  // namespace ew
