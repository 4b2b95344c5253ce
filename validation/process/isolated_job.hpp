// Runs one job in a forked process, so that a back end's crash or hang becomes an error message.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace ew {

// Returns the job's result. Throws `Error` for anything that the job throws, for its death, and if
// `timeout` seconds pass without a call of `blame`. The last two are blamed on `who`. What the job
// prints to standard output goes to standard error.
std::uint8_t run_isolated(std::string_view who, double timeout,
                          const std::function<std::uint8_t()>& job);

// How long a step of the job may take.
enum class Patience {
  timeout,      // The job's timeout.
  starting_up,  // That, but no less than a driver needs in order to start.
  unlimited,    // The step runs only our own code.
};

// A job calls this at the start of each step. It restarts the timeout, and has a death or a hang
// blamed on `who` from now on.
void blame(std::string_view who, Patience patience);
inline void blame(std::string_view who) { blame(who, Patience::timeout); }

}  // namespace ew
