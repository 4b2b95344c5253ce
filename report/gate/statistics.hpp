// Whether timings differ by more than their noise. There is one test: Student's t, on the
// logarithms of each side's few fastest samples. docs/ci.md gives the reasons.
#pragma once

#include <cstddef>
#include <vector>

namespace ew::report {

inline constexpr std::size_t kFewestRuns = 3;
inline constexpr std::size_t kFewestRepetitions = 5;
// The chance that noise alone fails a gate. All its benchmarks share this equally.
inline constexpr double kFalseAlarmChance = 0.01;

// The times of one benchmark in two files. Each side has at least `kFewestRuns` samples.
struct Timings {
  std::vector<double> before, after;
  // If true, each sample is the fastest repetition of a separate run of the command. If false, the
  // samples are repetitions, which do not show how much separate runs differ.
  bool by_run = false;
  bool is_copy = false;  // The benchmark is a plain copy, whose code is the same in both files.
};

struct TimeChange {
  double before = 0, after = 0;  // The time on each side when nothing disturbs it.
  double noise = 1;              // The largest ratio of the two that chance would explain.

  double ratio() const { return after / before; }
};

// Returns one change for each of `all`. Copies only show how noisy the machine is, so they take no
// share of `kFalseAlarmChance`.
std::vector<TimeChange> find_time_changes(const std::vector<Timings>& all);

// A value that Student's t, with that many degrees of freedom, exceeds with at most that chance.
double student_limit(double freedom, double chance);

// The value that is a `share` of the way through `values` once sorted: 0.5 gives the median.
// `values` must not be empty.
double quantile(std::vector<double> values, double share);

}  // namespace ew::report
