// The gate on one file from `bench --baseline`, which holds both an old and a new build.
#pragma once

#include "report/gate/gate.hpp"

namespace ew::report {

// Throws `Error` on any other file.
GateVerdict compare_with_baseline(const StoredFile& file, GateRules rules);

}  // namespace ew::report
