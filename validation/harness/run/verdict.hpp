// Whether a run has passed. It has only if real elements were judged, and no case was skipped.
#pragma once

#include "validation/harness/run.hpp"

namespace ew {

RunVerdict verdict_on(const Results& results, const RunRequest& request);

}  // namespace ew
