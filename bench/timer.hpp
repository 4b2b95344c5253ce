// Timing through Google Benchmark, whose settings are those of the whole process.
#pragma once

#include "bench/subject.hpp"

namespace ew::bench {

using Repeat = std::function<void(std::int64_t times)>;

// Comes before any timing. Throws `Error` in a build without Google Benchmark.
void set_up_timer(int repetitions, double min_seconds);

// Each subject has its entry in `repeats`, which is not called if it has failed. Repetitions are
// interleaved, so that a change of clock or load hits all alike.
void time_subjects(Group& group, const std::vector<Repeat>& repeats);

}  // namespace ew::bench
