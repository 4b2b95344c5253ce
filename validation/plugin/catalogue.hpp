// Every back end that a command can name: built-in ones, adapters, oracles, runtimes and the
// user's plug-ins.
#pragma once

#include <vector>

#include "validation/backends/builtin.hpp"
#include "validation/process/child.hpp"

namespace ew {

// Each of `settings.plugins` is asked for its back ends in a forked process, which has `timeout`
// seconds. One that cannot be loaded is an error. A back end whose name is taken gets "@N" added,
// where its library is the Nth plug-in. Its second kernel for each cell is the back end "NAME#2".
Result<std::vector<BackendEntry>> all_backends(const BackendSettings& settings,
                                               double timeout = kDefaultTimeout);

// The back ends that these names mean, each once. The name of a back end with several kernels for a
// cell means them all. A built-in name that a plug-in has too is refused, unless the plug-in's is
// named beside it, since the user may well mean the plug-in's.
Result<std::vector<BackendEntry>> named_backends(const std::vector<BackendEntry>& entries,
                                                 const std::vector<std::string>& names);

// A name that means this entry alone, such as "avx2@0" or "mine#1".
std::string unambiguous_name(const std::vector<BackendEntry>& entries, const BackendEntry& entry);

// What is meant when none is named: those of the plug-ins, or else the built-in kernels.
std::vector<BackendEntry> default_backends(std::vector<BackendEntry> entries);

}  // namespace ew
