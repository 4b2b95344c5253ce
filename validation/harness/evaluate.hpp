// Computes an op on the user's own data.
#pragma once

#include "validation/harness/data/compute.hpp"
#include "validation/harness/requests.hpp"

namespace ew {

// Runs the back end in a forked process, and writes the result to `request.output` if that is
// given. Throws `Error` on bad input, and if the back end declines, fails or crashes.
Evaluation evaluate(const EvalRequest& request);

}  // namespace ew
