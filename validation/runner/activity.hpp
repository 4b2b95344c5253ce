// What a worker is doing, in memory that it shares with its parent.
#pragma once

#include <atomic>
#include <cstdint>

#include "validation/process/fixed_text.hpp"

namespace ew {

using CaseIdText = FixedText<512>;

// Whose fault a crash would be now.
enum class Blame {
  backend,
  oracle,
  watching,  // The output's page is closed to stores, which a driver's threads may not survive.
};

struct WorkerActivity {
  std::atomic<std::uint64_t> heartbeat;  // It goes up with each round, to show that nothing hangs.
  std::atomic<std::int64_t> tiled_elements;  // Those of a large case, which gets more time.
  std::atomic<Blame> blame;
  std::atomic<bool> cannot_watch;  // A worker has died of `Blame::watching`.
  // The hashes of the IDs of experiments that have ended a worker during the current case.
  std::array<std::size_t, 8> fatal_experiments;
  std::size_t fatal_experiment_count;
  CaseIdText experiment;  // The case that is running, if it is not one of the suite's.
};

}  // namespace ew
