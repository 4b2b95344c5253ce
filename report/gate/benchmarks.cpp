#include <fmt/format.h>

#include "report/gate/gate.hpp"
#include "report/gate/statistics.hpp"

namespace ew::report {
namespace {

constexpr double kTimedThreshold = 10;
constexpr double kCountedThreshold = 2;

struct Pair {
  const BenchmarkResult& before;
  const BenchmarkResult& after;
};

std::string percent_text(double ratio) { return fmt::format("{:+.1f}%", 100 * (ratio - 1)); }

bool is_copy(const BenchmarkResult& benchmark) { return benchmark.backend == "copy"; }

// Returns 0 if a kernel meets its contract, 1 if it meets only `inference`, and 2 otherwise.
std::size_t inexactness(const BenchmarkResult& benchmark) {
  return benchmark.coarse ? 2 : benchmark.inexact ? 1 : 0;
}

std::optional<Timings> timings_of(const Pair& pair) {
  const auto& [before, after] = pair;
  if (std::min(before.run_costs.size(), after.run_costs.size()) >= kFewestRuns) {
    return Timings{before.run_costs, after.run_costs, true, is_copy(before)};
  }
  if (std::min(before.costs.size(), after.costs.size()) < kFewestRepetitions) return {};
  return Timings{before.costs, after.costs, false, is_copy(before)};
}

class BenchmarkGate {
 public:
  BenchmarkGate(Measure measure, const GateRules& rules)
      : measure_(measure),
        rules_(rules),
        threshold_(rules.threshold.value_or(measure == Measure::timed ? kTimedThreshold
                                                                      : kCountedThreshold)) {}

  GateVerdict run(const BenchResults& before, const BenchResults& after) {
    const std::vector<Pair> pairs = pair_up(before, after);
    if (measure_ == Measure::timed) {
      if (rules_.in_rounds) {
        compare_rounds(pairs);
      } else {
        compare_times(pairs);
      }
      std::set<std::string> kinds;  // Merged runs repeat a warning, with only its numbers changed.
      for (const std::string& warning : after.warnings) {
        if (!kinds.insert(warning.substr(0, warning.find_first_of("0123456789"))).second) continue;
        verdict_.causes.push_back("the new run warned that " + warning);
      }
    } else {
      for (const auto& [was, is] : pairs) judge(was.name, {was.least_cost(), is.least_cost()});
    }
    verdict_.subject = fmt::format("{} {} benchmark(s), with a threshold of {}%", verdict_.compared,
                                   measure_name(measure_), threshold_);
    if (faster_ > 0) {
      verdict_.notes.push_back(fmt::format("{} improved by more than the threshold.", faster_));
    }
    return std::move(verdict_);
  }

 private:
  std::string cost_text(double cost) const {
    if (measure_ != Measure::timed) {
      return fmt::format("{:.0f} {}", cost,
                         measure_ == Measure::counted ? "instructions" : "cycles");
    }
    return cost < 1e3   ? fmt::format("{:.4g} ns", cost)
           : cost < 1e6 ? fmt::format("{:.4g} us", cost / 1e3)
                        : fmt::format("{:.4g} ms", cost / 1e6);
  }

  // Records every change other than one of cost. Returns the benchmarks that both files measured.
  std::vector<Pair> pair_up(const BenchResults& before, const BenchResults& after) {
    std::map<std::string_view, const BenchmarkResult*> unpaired;
    // A file's own baseline is not the build that the file is about.
    const auto old_baselines = before.baselines();
    const auto new_baselines = after.baselines();
    for (const BenchmarkResult& is : after.benchmarks) {
      if (!new_baselines.contains(is.backend)) unpaired[is.name] = &is;
    }
    std::vector<Pair> pairs;
    for (const BenchmarkResult& was : before.benchmarks) {
      if (old_baselines.contains(was.backend) || (!was.measured() && was.unsupported)) continue;
      const auto found = unpaired.extract(was.name);
      const BenchmarkResult* is = found ? found.mapped() : nullptr;
      if (!was.measured() || !(is_copy(was) || rules_.selects(was.backend, was.cell))) continue;
      if (is != nullptr && is->measured()) pairs.push_back({was, *is});
      if (!is_copy(was)) compare_states(was, is);
    }
    note_added(unpaired);
    return pairs;
  }

  void note_added(const std::map<std::string_view, const BenchmarkResult*>& unpaired) {
    std::size_t added = 0;
    for (const auto& [name, is] : unpaired) {
      if (is_copy(*is) || !rules_.selects(is->backend, is->cell) || is->unsupported) continue;
      if (is->measured()) {
        ++added;
      } else {
        verdict_.changes.push_back({ChangeKind::wrong, is->name, "", "failed", is->error});
      }
    }
    if (added > 0)
      verdict_.notes.push_back(fmt::format("{} benchmark(s) have no old figure.", added));
  }

  void compare_states(const BenchmarkResult& was, const BenchmarkResult* is) {
    constexpr std::array kExactness = {"exact", "inexact", "coarse"};
    ++verdict_.compared;
    const std::string cost = cost_text(was.least_cost());
    if (is == nullptr) {
      verdict_.changes.push_back({ChangeKind::gone, was.name, cost, ""});
    } else if (!is->measured()) {
      verdict_.changes.push_back({is->unsupported ? ChangeKind::less_checked : ChangeKind::wrong,
                                  was.name, cost, is->unsupported ? "unsupported" : "failed",
                                  is->error});
    } else if (inexactness(*is) > inexactness(was)) {
      verdict_.changes.push_back({ChangeKind::wrong, was.name, kExactness[inexactness(was)],
                                  kExactness[inexactness(*is)]});
    }
  }

  void judge(const std::string& name, const TimeChange& change) {
    // Dividing could round a rise of exactly the threshold to just over it, so this multiplies.
    const auto exceeds = [&](double x, double y) { return 100 * x > (100 + threshold_) * y; };
    if (exceeds(change.before, change.after) && 1 / change.ratio() > change.noise) ++faster_;
    if (!exceeds(change.after, change.before)) return;
    std::string detail = percent_text(change.ratio());
    if (measure_ == Measure::timed) detail += "; noise explains " + percent_text(change.noise);
    verdict_.changes.push_back(
        {change.ratio() > change.noise ? ChangeKind::slower : ChangeKind::not_significant, name,
         cost_text(change.before), cost_text(change.after), detail, change.ratio()});
  }

  void compare_rounds(const std::vector<Pair>& pairs) {
    std::vector<double> noises;
    for (const auto& [was, is] : pairs) {
      if (was.costs.size() != is.costs.size()) {
        verdict_.why_inconclusive = "the old and the new build have different numbers of rounds";
      } else if (const std::size_t needed = fewest_rounds(pairs.size()); is.costs.size() < needed) {
        verdict_.why_inconclusive =
            fmt::format("there are too few repetitions; {} benchmark(s) need {} or more each",
                        pairs.size(), needed);
      } else {
        const TimeChange change = find_change_in_rounds(was.costs, is.costs, pairs.size());
        judge(was.name, change);
        noises.push_back(change.noise);
      }
    }
    note_usual_noise(noises);
  }

  void note_usual_noise(const std::vector<double>& noises) {
    if (noises.empty()) return;
    verdict_.notes.push_back(fmt::format("Noise explains up to {} in the median benchmark.",
                                         percent_text(quantile(noises, 0.5))));
  }

  void compare_times(const std::vector<Pair>& pairs) {
    std::vector<const BenchmarkResult*> tested;
    std::vector<Timings> all;
    std::size_t too_few = 0;
    for (const Pair& pair : pairs) {
      if (std::optional<Timings> timings = timings_of(pair)) {
        tested.push_back(&pair.before);
        all.push_back(std::move(*timings));
      } else if (!is_copy(pair.before)) {
        ++too_few;
      }
    }
    if (too_few > 0) {
      verdict_.why_inconclusive = fmt::format(
          "{} benchmark(s) have too few repetitions; each file needs {}, or {} merged runs",
          too_few, kFewestRepetitions, kFewestRuns);
    }
    const std::vector<TimeChange> changes = find_time_changes(all);
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (!all[i].is_copy) judge(tested[i]->name, changes[i]);
    }
    describe_noise(all, changes);
  }

  void describe_noise(const std::vector<Timings>& all, const std::vector<TimeChange>& changes) {
    std::vector<double> copy_ratios, noises;
    bool by_run = true;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (all[i].is_copy) {
        copy_ratios.push_back(changes[i].ratio());
      } else {
        noises.push_back(changes[i].noise);
        by_run = by_run && all[i].by_run;
      }
    }
    note_usual_noise(noises);
    const double copies = copy_ratios.empty() ? 1 : quantile(copy_ratios, 0.5);
    if (100 * (copies - 1) > std::max(threshold_ / 2, 2.0)) {
      verdict_.causes.push_back(
          fmt::format("the machine, since plain copies took {} too", percent_text(copies)));
    }
    if (by_run) return;
    verdict_.notes.push_back(fmt::format(
        "With under {} runs a side, a rise of up to {} is uncertain. To settle it, time both "
        "builds in one run with bench --baseline, or merge many runs of each.",
        kFewestRuns, percent_text(kNoiseOfSingleRuns)));
  }

  Measure measure_;
  const GateRules& rules_;
  double threshold_;
  std::size_t faster_ = 0;
  GateVerdict verdict_;
};

}  // namespace

GateVerdict compare_benchmarks(const BenchResults& before, const BenchResults& after,
                               const GateRules& rules) {
  return BenchmarkGate(before.measure, rules).run(before, after);
}

}  // namespace ew::report
