// Findings as `run` prints them.
#pragma once

#include <string>

#include "validation/results/ranking.hpp"

namespace ew::cli {

// "a = 1, b = 2: expected 3, got 4, error 1".
std::string format_example(const Example& example);

// "add/f32,f16 sub/f32 and 7 more", in about `width` letters.
std::string list_cells(std::span<const std::string> cells, std::size_t width = 60);

// Whether there are so many kinds of findings that `format_findings` gives each only two lines.
bool has_many_findings(const BackendResult& result, const Request& request);

// Gives the findings that are not expected, worst first. Those of one kind and one severity are
// printed once, with their cells, unless `each_apart`.
std::string format_findings(const BackendResult& result, const Request& request, bool each_apart);

}  // namespace ew::cli
