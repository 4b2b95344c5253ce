// A subcommand's work in a forked process, so that a back end's crash is an error message.
#pragma once

#include <functional>
#include <string_view>

#include "cli/options.hpp"

namespace ew::cli {

// What `job` returns, once its standard output is flushed. Throws `Error` for what the job throws,
// and for its death, which is blamed on `who`.
Exit run_in_worker(std::string_view who, const std::function<Exit()>& job);

// In a job, puts another in the place of `who`.
void blame(std::string_view who);

// The entry's back end, or an `Error` that names it. For workers only.
std::unique_ptr<Backend> open_backend(const BackendEntry& entry);

}  // namespace ew::cli
