// Whether a run has passed. It has only if real elements were judged, and no case was skipped.
#pragma once

#include "validation/harness/run.hpp"
#include "validation/harness/run/choose_backends.hpp"

namespace ew {

// Marks the cells that the back end may decline even under --require-all. A job that checks a
// plug-in or an adapter of the first release must not fail for want of the cells that came later.
void mark_optional_cells(const ChosenBackend& backend, const RunRequest& request,
                         BackendResult& result);

RunVerdict verdict_on(const Results& results, const RunRequest& request);

}  // namespace ew
