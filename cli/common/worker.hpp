// Lets a subcommand print from the forked process in which it runs back ends.
#pragma once

#include <cstdio>

#include "cli/options.hpp"
#include "validation/process/isolated_job.hpp"

namespace ew::cli {

// This is `run_isolated` for a job that has something to print. The job is given a stream that
// leads to the command's standard output. What back ends print still goes to standard error.
Exit run_in_worker(std::string_view who, double timeout,
                   const std::function<Exit(std::FILE* output)>& job);

}  // namespace ew::cli
