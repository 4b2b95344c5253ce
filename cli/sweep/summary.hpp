// What `run` prints for a back end.
#pragma once

#include <string>

#include "validation/results/results.hpp"

namespace ew::cli {

// The matrix, the new findings and a last line of totals. `with_worst` adds each cell's worst
// input.
std::string format_summary(BackendResult result, bool with_worst);

}  // namespace ew::cli
