// What `run` prints for a back end.
#pragma once

#include <string>

#include "validation/results/results.hpp"

namespace ew::cli {

// The matrix, the new findings and a last line of totals. Unless `all_findings`, it keeps to about
// 100 lines however much has failed.
std::string format_summary(const BackendResult& result, const Request& request, bool all_findings);

}  // namespace ew::cli
