#include "report/gate/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

namespace ew::report {
namespace {

// A benchmark's variance is averaged with that of the others, which weighs as much as this many
// degrees of freedom at most.
constexpr double kMostPooledFreedom = 16;
// Separate runs are taken to differ by at least this, as a standard deviation of the logarithm.
constexpr double kLeastDrift = 0.02;
// Two copies of the same code lie at different addresses, which can change their times by this
// ratio in every round.
constexpr double kPlacementNoise = 1.02;
// Turns a median absolute deviation into a standard deviation, for normal noise.
constexpr double kDeviationsPerMad = 1.4826;

// An estimate of the logarithm of a time, with its variance and degrees of freedom.
struct LogTime {
  double mean = 0, variance = 0, freedom = 0;
};

double mean_of_first(const std::vector<double>& values, std::size_t count) {
  const auto end = values.begin() + static_cast<std::ptrdiff_t>(count);
  return std::accumulate(values.begin(), end, 0.0) / static_cast<double>(count);
}

// Other work only ever adds time, and a shared machine may leave only a few samples undisturbed.
// So this is the mean of the three fastest, or of two if there are under 8 samples. The variance is
// Yuen's, for a trimmed mean.
LogTime mean_of_fastest(const std::vector<double>& times) {
  std::vector<double> logs(times.size());
  std::ranges::transform(times, logs.begin(), [](double time) { return std::log(time); });
  std::ranges::sort(logs);
  const std::size_t kept = logs.size() < 8 ? 2 : 3;
  std::fill(logs.begin() + static_cast<std::ptrdiff_t>(kept), logs.end(), logs[kept - 1]);
  const double centre = mean_of_first(logs, logs.size());
  double squares = 0;
  for (const double value : logs) squares += (value - centre) * (value - centre);
  const auto freedom = static_cast<double>(kept - 1);
  return {mean_of_first(logs, kept), squares / (freedom * (freedom + 1)), freedom};
}

// How much two runs differ for no reason, judged by how far the copies' changes scatter. A change
// that all the copies share is not counted, so that it cannot excuse a slowdown of everything.
double drift_between_runs(std::vector<double> copy_changes) {
  if (copy_changes.empty()) return kLeastDrift;
  const double common = quantile(copy_changes, 0.5);
  for (double& change : copy_changes) change = std::fabs(change - common);
  return std::max(kLeastDrift, kDeviationsPerMad * quantile(copy_changes, 0.5));
}

// Returns the largest count such that a fair coin, in this many tosses, shows no more heads than
// that with at most this chance. It returns 0 if there is no such count.
std::size_t most_heads_by(double chance, std::size_t tosses) {
  const auto n = static_cast<double>(tosses);
  double log_chance_of_heads = -n * std::numbers::ln2;
  double sum = std::exp(log_chance_of_heads);
  for (std::size_t heads = 0;; ++heads) {
    const auto k = static_cast<double>(heads);
    log_chance_of_heads += std::log((n - k) / (k + 1));
    sum += std::exp(log_chance_of_heads);
    if (sum > chance) return heads;
  }
}

}  // namespace

std::size_t fewest_rounds(std::size_t benchmarks) {
  return static_cast<std::size_t>(
      std::ceil(std::log2(static_cast<double>(benchmarks) / kFalseAlarmChance)));
}

TimeChange find_change_in_rounds(const std::vector<double>& before,
                                 const std::vector<double>& after, std::size_t benchmarks) {
  std::vector<TimeChange> rounds(before.size());
  for (std::size_t i = 0; i < rounds.size(); ++i) rounds[i] = {before[i], after[i]};
  std::ranges::sort(rounds, {}, &TimeChange::ratio);
  // Each round's ratio is as likely to lie below the true median as above it. So the true median is
  // at least this, except with the chance that this benchmark is allowed.
  const double chance = kFalseAlarmChance / static_cast<double>(benchmarks);
  const double least = rounds[most_heads_by(chance, rounds.size())].ratio();
  TimeChange median = rounds[(rounds.size() - 1) / 2];
  median.noise = median.ratio() / least * kPlacementNoise;
  return median;
}

// The chance of exceeding t is at most (1 + t^2 / freedom)^(-freedom / 2) / 2. This solves that
// for t, which gives about 15% more than the exact quantile at the gate's usual settings.
double student_limit(double freedom, double chance) {
  return std::sqrt(freedom * (std::pow(2 * chance, -2 / freedom) - 1));
}

double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  return std::lerp(values[static_cast<std::size_t>(place)],
                   values[static_cast<std::size_t>(std::ceil(place))], place - std::floor(place));
}

std::vector<TimeChange> find_time_changes(const std::vector<Timings>& all) {
  std::vector<TimeChange> changes;
  std::vector<double> variances, freedoms, copy_changes;
  for (const Timings& timings : all) {
    const LogTime before = mean_of_fastest(timings.before);
    const LogTime after = mean_of_fastest(timings.after);
    changes.push_back({std::exp(before.mean), std::exp(after.mean)});
    variances.push_back(before.variance + after.variance);
    // The side with fewer samples has the less certain variance, so it sets the freedom of both.
    freedoms.push_back(2 * std::min(before.freedom, after.freedom));
    if (timings.is_copy) copy_changes.push_back(after.mean - before.mean);
  }
  const auto tests = static_cast<double>(all.size() - copy_changes.size());
  if (tests == 0) return changes;

  const double drift = drift_between_runs(copy_changes);
  const double usual_variance = quantile(variances, 0.75);
  const double all_freedom = std::accumulate(freedoms.begin(), freedoms.end(), 0.0);
  for (std::size_t i = 0; i < all.size(); ++i) {
    // A few samples can agree by luck, so each variance is drawn towards that of the others.
    const double pooled = std::min(kMostPooledFreedom, all_freedom - freedoms[i]);
    const double freedom = freedoms[i] + pooled;
    double variance = (freedoms[i] * variances[i] + pooled * usual_variance) / freedom;
    if (!all[i].by_run) variance += drift * drift;
    const double limit = student_limit(freedom, kFalseAlarmChance / tests);
    changes[i].noise = std::exp(limit * std::sqrt(variance));
    if (!all[i].by_run) changes[i].noise = std::max(changes[i].noise, kNoiseOfSingleRuns);
  }
  return changes;
}

}  // namespace ew::report
