// Whether timings differ by more than their noise. docs/ci.md gives the method and its reasons.
#pragma once

#include <cstddef>
#include <vector>

namespace ew::report {

inline constexpr std::size_t kFewestRuns = 3;
inline constexpr std::size_t kFewestRepetitions = 5;
inline constexpr double kFalseAlarmChance = 0.01;  // For all of a comparison's benchmarks together.

// One benchmark in two files: at least `kFewestRuns` times on each side.
struct Timings {
  std::vector<double> before, after;
  bool by_run = false;  // Each is the best of one run. Otherwise they are repetitions.
  bool is_copy = false;
};

struct Shift {
  double before = 0, after = 0;  // The typical time on each side.
  double noise = 1;              // The largest ratio of the two that chance would explain.

  double ratio() const { return after / before; }
};

// One for each of `all`. Copies show how noisy the machine is, and do not count as tests.
std::vector<Shift> find_shifts(const std::vector<Timings>& all);

// The value that Student's t exceeds with that chance.
double student_limit(double freedom, double chance);

// The value that is a `share` of the way through the sorted `values`, which are not empty.
double order_statistic(std::vector<double> values, double share);

}  // namespace ew::report
