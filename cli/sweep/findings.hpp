// Findings as `run` prints them.
#pragma once

#include <string>

#include "validation/results/results.hpp"

namespace ew::cli {

// "a = 1, b = 2: expected 3, got 4, error 1".
std::string format_example(const Example& example);

// Whether there are so many kinds of findings that `format_findings` gives each only two lines.
bool has_many_findings(const BackendResult& result);

// Findings of one kind are printed once, with their cells, unless `each_apart`.
std::string format_findings(const BackendResult& result, bool each_apart);

}  // namespace ew::cli
