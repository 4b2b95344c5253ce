// Lets a subcommand print from the forked process in which it runs back ends.
#pragma once

#include "cli/options.hpp"
#include "validation/process/isolated_job.hpp"

namespace ew::cli {

// This is `run_isolated` for a job that prints to the command's own standard output.
Exit run_in_worker(std::string_view who, const std::function<Exit()>& job);

}  // namespace ew::cli
