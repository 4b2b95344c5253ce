// Opens the back ends that a command line asks `bench` to measure. For workers only.
#pragma once

#include "bench/subject.hpp"
#include "cli/options.hpp"

namespace ew::cli {

// Each back end of `--baseline` comes just before its new build, and has that one's name with
// "@old" added. Throws `Error` if a back end that was asked for cannot be opened.
std::vector<bench::Contender> open_contenders(const BenchOptions& options, double timeout);

}  // namespace ew::cli
