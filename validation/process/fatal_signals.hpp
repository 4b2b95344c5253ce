// How a child meets the signals of a crash, and keeps the guard pages' signals for itself.
#pragma once

#include <atomic>

#include "validation/process/shortage.hpp"

namespace ew {

// A child reports a fatal signal as a shell would, by an exit status of this plus its number.
// Dying of the signal would make QEMU print a message and dump core.
inline constexpr int kSignalStatus = 128;

// From now on a fatal signal ends the process. If the process ends that way or by `exit` while it
// is short of memory or processes, it notes that in `shortage` first.
void handle_fatal_signals(std::atomic<Shortage>& shortage);

// Takes the signals back from a back end that has got round the stand-ins in signal_calls.hpp.
void reclaim_memory_signals();

}  // namespace ew
