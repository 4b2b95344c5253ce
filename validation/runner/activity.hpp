// What a worker is doing, in memory that it shares with its parent.
#pragma once

#include <atomic>
#include <cstdint>

#include "validation/process/fixed_text.hpp"

namespace ew {

using CaseIdText = FixedText<512>;

struct WorkerActivity {
  std::atomic<std::uint64_t> heartbeat;  // It goes up with each round, to show that nothing hangs.
  std::atomic<bool> in_oracle;           // Whether a crash now would be the oracle's.
  CaseIdText experiment;  // The case that is running, if it is not one of the suite's.
};

}  // namespace ew
