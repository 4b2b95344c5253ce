#include "report/gate/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

namespace ew::report {
namespace {

// The other benchmarks' variance weighs at most as much as this many degrees of freedom.
constexpr double kMostBorrowed = 16;
// The least drift between two runs that is allowed for, as a standard deviation of the logarithm.
constexpr double kLeastDrift = 0.02;
constexpr double kDeviationsPerMad = 1.4826;

// Of the logarithm of a time, or of the difference of two.
struct Estimate {
  double mean = 0, variance = 0, freedom = 0;
};

double mean_of(const std::vector<double>& values, std::size_t count) {
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(count);
  return std::accumulate(values.begin(), end, 0.0) / static_cast<double>(count);
}

// The mean of the fastest quarter, since other work only ever adds time, with Yuen's variance.
Estimate fastest_quarter(std::vector<double> logs) {
  std::sort(logs.begin(), logs.end());
  const std::size_t kept = std::max<std::size_t>(logs.size() / 4 + 1, 2);
  for (double& value : logs) value = std::log(value);
  std::fill(logs.begin() + static_cast<std::ptrdiff_t>(kept), logs.end(), logs[kept - 1]);
  const double centre = mean_of(logs, logs.size());
  double squares = 0;
  for (const double value : logs) squares += (value - centre) * (value - centre);
  const auto freedom = static_cast<double>(kept - 1);
  return {mean_of(logs, kept), squares / (freedom * (freedom + 1)), freedom};
}

// How far the copies' changes scatter. What they have in common is left out, and excuses nothing.
double drift_among(std::vector<double> changes) {
  if (changes.empty()) return kLeastDrift;
  const double common = order_statistic(changes, 0.5);
  for (double& change : changes) change = std::fabs(change - common);
  return std::max(kLeastDrift, kDeviationsPerMad * order_statistic(changes, 0.5));
}

// Hodges and Lehmann's shift, with the noise that Mann and Whitney's test allows at `limit`
// standard deviations. A machine that flips between two speeds may leave too few fast runs for the
// other way.
Shift shift_by_rank(const Timings& timings, double before, double limit) {
  std::vector<double> ratios;
  for (const double old_time : timings.before) {
    for (const double new_time : timings.after) ratios.push_back(new_time / old_time);
  }
  const auto samples = static_cast<double>(timings.before.size() + timings.after.size());
  const double reach = limit * std::sqrt((samples + 1) / 12 / static_cast<double>(ratios.size()));
  if (reach >= 0.5) return {before, before, INFINITY};
  const double ratio = order_statistic(ratios, 0.5);
  return {before, before * ratio, ratio / order_statistic(ratios, 0.5 - reach)};
}

}  // namespace

double order_statistic(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  return std::lerp(values[static_cast<std::size_t>(place)],
                   values[static_cast<std::size_t>(std::ceil(place))], place - std::floor(place));
}

std::vector<Shift> find_shifts(const std::vector<Timings>& all) {
  std::vector<Shift> shifts;
  std::vector<double> variances, freedoms, copy_changes;
  for (const Timings& timings : all) {
    const Estimate before = fastest_quarter(timings.before);
    const Estimate after = fastest_quarter(timings.after);
    shifts.push_back({std::exp(before.mean), std::exp(after.mean)});
    variances.push_back(before.variance + after.variance);
    // The smaller sample's variance weighs the most.
    freedoms.push_back(2 * std::min(before.freedom, after.freedom));
    if (timings.is_copy) copy_changes.push_back(after.mean - before.mean);
  }
  const auto tests = static_cast<double>(all.size() - copy_changes.size());
  if (tests == 0) return shifts;

  const double drift = drift_among(copy_changes);
  const double usual_variance = order_statistic(variances, 0.75);
  const double all_freedom = std::accumulate(freedoms.begin(), freedoms.end(), 0.0);
  std::map<double, double> limits;  // By degrees of freedom.
  // Runs may be judged in either of two ways, which share the chance.
  const bool any_by_run = std::ranges::any_of(all, &Timings::by_run);
  const double chance = kFalseAlarmChance / tests / (any_by_run ? 2 : 1);
  const double normal_limit = student_limit(1000, chance);
  for (std::size_t i = 0; i < all.size(); ++i) {
    // A few samples can agree by luck, so each variance is drawn towards that of the others.
    const double borrowed = std::min(kMostBorrowed, all_freedom - freedoms[i]);
    const double freedom = freedoms[i] + borrowed;
    double variance = (freedoms[i] * variances[i] + borrowed * usual_variance) / freedom;
    if (!all[i].by_run) variance += drift * drift;
    if (!limits.contains(freedom)) limits[freedom] = student_limit(freedom, chance);
    shifts[i].noise = std::exp(limits[freedom] * std::sqrt(variance));
    if (!all[i].by_run) continue;
    const Shift ranked = shift_by_rank(all[i], shifts[i].before, normal_limit);
    if (ranked.noise < shifts[i].noise) shifts[i] = ranked;
  }
  return shifts;
}

}  // namespace ew::report
