// One benchmark on several back ends: set up, checked, and then measured.
#pragma once

#include <span>

#include "bench/subject.hpp"

namespace ew::bench {

// Is told each subject's name before its code runs, which may crash.
using Announce = void (*)(std::string_view name);

// Times the first of `benchmarks` together: as many as make a batch, and at least one.
std::vector<Group> time_batch(std::span<const Benchmark> benchmarks,
                              const std::vector<Contender>& contenders, int threads,
                              Announce announce);

// Under `enter_qemu` alone. For `Measure::modelled` it keeps the streams that `model_cycles` needs.
Group count_group(const Benchmark& benchmark, const std::vector<Contender>& contenders,
                  Measure measure, Announce announce);

}  // namespace ew::bench
