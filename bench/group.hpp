// One problem, timed on several back ends and beside a copy.
#pragma once

#include "bench/timer.hpp"
#include "bench/workloads.hpp"
#include "validation/backends/backend.hpp"

namespace ew::bench {

struct Contender {
  std::string name;
  std::unique_ptr<Backend> backend;
  bool is_peer = false;  // Another library, which is timed even where it is inexact.
};

struct Group {
  std::int64_t elements = 0;
  std::size_t bytes = 0;
  std::vector<Subject> subjects;  // One for each contender, then the copy.
};

// Such as "avx2/add.saturate/s8/l2/threads:2".
std::string benchmark_name(const std::string& backend, const Cell& cell, const Workload& workload,
                           int threads);

// Sets up, checks and times. `problem` is the cell's problem on `workload`.
Group measure(const Problem& problem, const Workload& workload,
              const std::vector<Contender>& contenders, int threads, Timer& timer);

}  // namespace ew::bench
