// Timing through Google Benchmark, whose settings are those of the whole process.
#pragma once

#include <span>

#include "bench/subject.hpp"

namespace ew::bench {

// Runs one kernel the given number of times.
using Repeat = std::function<void(std::int64_t times)>;

// A machine is slow for tenths of a second at a time. So the repetitions of about this many
// subjects are shuffled together, and those of fewer are spaced out to last as long.
inline constexpr std::size_t kBatchSubjects = 256;
// Tensors of more bytes than this outgrow the caches, and take long enough to be timed alone.
inline constexpr std::size_t kBatchBytes = 64 << 20;

// The order in which the repetitions of a batch run.
enum class Order {
  shuffled,
  // Each round has one repetition of every subject, and every other round runs backwards. Subjects
  // that are neighbours in their group therefore meet the machine in the same state.
  rounds,
};

// Call this before any timing. Throws `Error` in a build without Google Benchmark.
void set_up_timer(int repetitions, double min_seconds, Order order);

// `repeats` has a function for each subject of each group, in order. The function of a subject that
// has failed is not called.
void time_subjects(std::span<Group> groups, const std::vector<Repeat>& repeats, Announce announce);

}  // namespace ew::bench
