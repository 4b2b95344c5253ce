// One benchmark on several back ends: set up, checked, and then measured.
#pragma once

#include <span>

#include "bench/subject.hpp"
#include "validation/judge/contract.hpp"

namespace ew::bench {

// What all the benchmarks of a run share.
struct Conditions {
  const std::vector<Contender>& contenders;
  const Contract& contract;  // Each output is checked against it.
  Announce announce;
  int threads = 1;
};

// Times a batch from the start of `benchmarks`, with their repetitions mixed together. Returns a
// group for each benchmark that fitted into the batch, and at least one.
std::vector<Group> time_batch(std::span<const Benchmark> benchmarks, const Conditions& conditions);

// Counts the instructions of each back end, which works only after `enter_qemu`. For
// `Measure::modelled` it also keeps the instructions themselves, which `model_cycles` needs.
Group count_group(const Benchmark& benchmark, const Conditions& conditions, Measure measure);

}  // namespace ew::bench
