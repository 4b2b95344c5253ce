// Whether timings differ by more than their noise. Separate runs get Student's t-test on the
// logarithms of each side's few fastest samples, and rounds get the sign test. docs/ci.md gives the
// reasons.
#pragma once

#include <cstddef>
#include <vector>

namespace ew::report {

inline constexpr std::size_t kFewestRuns = 3;
inline constexpr std::size_t kFewestRepetitions = 5;
// The chance that noise alone fails a gate. All its benchmarks share this equally.
inline constexpr double kFalseAlarmChance = 0.01;
// A neighbour on the same physical core can slow a kernel by nearly this ratio for a whole run, and
// so evenly that neither its repetitions nor the copies show it.
inline constexpr double kNoiseOfSingleRuns = 1.9;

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

// The fewest rounds in which the sign test can show a change in one of this many benchmarks.
std::size_t fewest_rounds(std::size_t benchmarks);

// The change in one of `benchmarks` benchmarks, whose Nth times on the two sides were taken back to
// back. It is that of the round with the median ratio. There must be `fewest_rounds` or more.
TimeChange find_change_in_rounds(const std::vector<double>& before,
                                 const std::vector<double>& after, std::size_t benchmarks);

// A value that Student's t, with that many degrees of freedom, exceeds with at most that chance.
double student_limit(double freedom, double chance);

// The value that is a `share` of the way through `values` once sorted: 0.5 gives the median.
// `values` must not be empty.
double quantile(std::vector<double> values, double share);

}  // namespace ew::report
