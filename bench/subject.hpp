// What is measured, and what was found.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "bench/workloads.hpp"
#include "validation/backends/backend.hpp"
#include "validation/process/isolated_job.hpp"
#include "validation/results/benchmarks.hpp"

namespace ew::bench {

// A back end that takes part in the benchmarks.
struct Contender {
  std::string name;
  std::unique_ptr<Backend> backend;
  Origin origin = Origin::builtin;
  std::string baseline_of = {};  // The contender of which this is the old build, if any.
};

// This is called with a subject's name before its code runs, so that a crash or a hang can be
// reported under that name. It is called with `Patience::unlimited` before our own work.
using Announce = void (*)(std::string_view who, Patience patience);

// The measurement of one benchmark on one back end, or of the plain copy of as many bytes.
struct Subject {
  std::string name;
  std::string backend;
  bool peer = false;  // An adapter or a plug-in.
  std::string kernel = {};
  Status status = {};        // Why it is not measured.
  std::string inexact = {};  // How a peer's output misses the contract, if it does.
  bool coarse = false;       // It misses the inference contract too.

  // The cost of one call: its nanoseconds in the fastest repetition, its instructions or its
  // cycles.
  double cost = 0;

  double spread = 0;  // How much slower the median repetition was, as a fraction.
  double configure_ns = 0;
  std::string timings = "[]";  // Google Benchmark's records, as JSON.

  std::int64_t instructions = 0;
  std::int64_t unmodelled = 0;             // How many of those the model does not know.
  std::vector<std::uint32_t> stream = {};  // The executed instructions, until they are modelled.
};

// One benchmark, with its measurement on each back end.
struct Group {
  Benchmark benchmark;
  std::size_t bytes = 0;
  std::vector<Subject> subjects = {};  // One for each contender; then, if timed, the copy.
  std::string timer_context = {};      // Google Benchmark's `context`, as JSON, if timed.

  std::size_t measured() const {
    std::size_t count = 0;
    for (const Subject& subject : subjects) count += subject.status ? 1 : 0;
    return count;
  }

  // The cheapest measured peer other than `subject`, or null.
  const Subject* best_peer(const Subject& subject) const {
    const Subject* best = nullptr;
    for (const Subject& other : subjects) {
      if (!other.peer || !other.status || &other == &subject) continue;
      if (best == nullptr || other.cost < best->cost) best = &other;
    }
    return best;
  }
};

}  // namespace ew::bench
