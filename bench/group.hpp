// One benchmark on several back ends: set up, checked, and then measured.
#pragma once

#include <span>

#include "bench/subject.hpp"

namespace ew::bench {

// This is called with the name of each subject before its code runs, so that a crash can be
// reported under that name.
using Announce = void (*)(std::string_view name);

// Times a batch from the start of `benchmarks`, with their repetitions shuffled together. Returns a
// group for each benchmark that fitted into the batch, and at least one.
std::vector<Group> time_batch(std::span<const Benchmark> benchmarks,
                              const std::vector<Contender>& contenders, int threads,
                              Announce announce);

// Counts the instructions of each back end, which works only after `enter_qemu`. For
// `Measure::modelled` it also keeps the instructions themselves, which `model_cycles` needs.
Group count_group(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                  Measure measure, Announce announce);

}  // namespace ew::bench
