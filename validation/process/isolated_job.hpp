// Runs one job in a forked process, so that a back end's crash becomes an error message.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace ew {

// Returns the job's result. Throws `Error` for anything that the job throws, and for its death,
// which is blamed on `who`. What the job prints to standard output goes to standard error.
std::uint8_t run_isolated(std::string_view who, const std::function<std::uint8_t()>& job);

// A job calls this to have its death blamed on something else from now on.
void blame(std::string_view who);

}  // namespace ew
