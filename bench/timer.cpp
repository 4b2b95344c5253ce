#include "bench/timer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <optional>
#include <sstream>
#include <utility>

#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

using Seconds = std::chrono::duration<double>;

// A long repetition is run in pieces of about this length, so that it is not taken for a hang.
constexpr Seconds kLongestSilence{0.01};

Seconds repetition_time;
int round_count = 0;  // It is 0 if Google Benchmark shuffles the repetitions.

// Runs the repetitions of one subject for Google Benchmark.
class Timed {
 public:
  Timed(const Subject& subject, const Repeat& repeat, Announce announce, Seconds spacing,
        Seconds warm_up)
      : subject_(&subject),
        repeat_(&repeat),
        announce_(announce),
        spacing_(spacing),
        warm_up_(warm_up) {}

  const std::string& name() const { return subject_->name; }

  void run(benchmark::State& state) {
    if (spacing_ > Seconds()) {
      keep_busy(spacing_);
      // That has used up our time slice, so a busy machine would interrupt every repetition.
      sched_yield();
    }
    keep_busy(warm_up_);
    if (!least_calls_) least_calls_ = calls_in_a_repetition();
    const std::int64_t calls = std::max<std::int64_t>(state.max_iterations, *least_calls_);
    const auto pieces = static_cast<std::int64_t>(std::ceil(repetition_time / kLongestSilence));
    const std::int64_t piece = std::max<std::int64_t>(calls / pieces, 1);
    announce_(name(), Patience::timeout);
    while (state.KeepRunningBatch(calls)) {
      std::int64_t left = calls;
      for (; left > piece; left -= piece) {
        (*repeat_)(piece);
        announce_(name(), Patience::timeout);
      }
      (*repeat_)(left);
    }
    announce_(name(), Patience::unlimited);
  }

 private:
  // Calls the kernel for that long, and returns the time of the fastest call.
  Seconds keep_busy(Seconds length) const {
    using Clock = std::chrono::steady_clock;
    Seconds fastest = Seconds::max();
    const Clock::time_point start = Clock::now();
    for (Clock::time_point now = start; now - start < length;) {
      announce_(name(), Patience::timeout);
      (*repeat_)(1);
      const Clock::time_point before = std::exchange(now, Clock::now());
      if (now > before) fastest = std::min<Seconds>(fastest, now - before);
    }
    return fastest;
  }

  // Left alone, Google Benchmark settles on a single call if its first trial is interrupted. It
  // needs the same number in every repetition.
  std::int64_t calls_in_a_repetition() const {
    const Seconds fastest =
        std::min({keep_busy(warm_up_), keep_busy(warm_up_), keep_busy(warm_up_)});
    return static_cast<std::int64_t>(repetition_time / fastest);
  }

  const Subject* subject_;
  const Repeat* repeat_;
  Announce announce_;
  Seconds spacing_, warm_up_;
  std::optional<std::int64_t> least_calls_;
};

// Returns Google Benchmark's report.
Json time_all(std::vector<Timed>& all) {
  for (Timed& timed : all) {
    benchmark::RegisterBenchmark(timed.name().c_str(), [&timed](benchmark::State& state) {
      timed.run(state);
    })->Unit(benchmark::kNanosecond);
  }
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  return Json::parse(text.str());
}

// Returns one report, in which each round counts as a repetition.
Json time_in_rounds(std::vector<Timed>& all) {
  Json joined;
  for (int round = 0; round < round_count; ++round) {
    Json report = time_all(all);
    if (round == 0) joined["context"] = report["context"];
    for (Json& record : report["benchmarks"]) {
      record["repetitions"] = round_count;
      record["repetition_index"] = round;
      joined["benchmarks"].push_back(std::move(record));
    }
    std::reverse(all.begin(), all.end());
  }
  return joined;
}

// `records` are the subject's own: its repetitions, and their aggregates.
void summarise(const Json& records, Subject& subject) {
  subject.timings = records.dump();
  std::vector<double> nanoseconds;
  for (const Json& record : records) {
    if (record["name"] == subject.name) nanoseconds.push_back(record["real_time"]);
  }
  std::sort(nanoseconds.begin(), nanoseconds.end());
  subject.cost = nanoseconds.front();
  subject.spread = nanoseconds[nanoseconds.size() / 2] / nanoseconds.front() - 1;
}

}  // namespace

void set_up_timer(int repetitions, double min_seconds, Order order) {
  const bool shuffled = order == Order::shuffled;
  repetition_time = Seconds(min_seconds);
  round_count = shuffled ? 0 : repetitions;
  // These are given as flags, because setting them on a benchmark adds them to its name.
  static std::vector<std::string> flags;
  flags = {"ewcheck", fmt::format("--benchmark_repetitions={}", shuffled ? repetitions : 1),
           fmt::format("--benchmark_min_time={}{}", min_seconds, EW_SECONDS_SUFFIX),
           fmt::format("--benchmark_enable_random_interleaving={}", shuffled)};
  std::vector<char*> argv(flags.size());
  std::transform(flags.begin(), flags.end(), argv.begin(), [](auto& flag) { return flag.data(); });
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

void time_subjects(std::span<Group> groups, const std::vector<Repeat>& repeats, Announce announce) {
  std::size_t count = 0;
  for (const Group& group : groups) count += group.measured();
  // The repetitions of a small batch are spaced out, except in rounds, whose neighbours must stay
  // close in time. Each needs a warm-up, because the caches hold another subject's data.
  const double stretch = round_count > 0 ? 1 : double{kBatchSubjects} / static_cast<double>(count);
  const Seconds warm_up = 0.1 * repetition_time;
  const Seconds spacing = (stretch - 1) * repetition_time - warm_up;
  std::vector<Timed> timed;
  const Repeat* repeat = repeats.data();
  for (const Group& group : groups) {
    for (const Subject& subject : group.subjects) {
      if (subject.status) {
        const bool fits_caches = group.bytes <= kBatchBytes;
        timed.emplace_back(subject, *repeat, announce, fits_caches ? spacing : Seconds(),
                           fits_caches ? warm_up : Seconds());
      }
      ++repeat;
    }
  }

  Json all = round_count > 0 ? time_in_rounds(timed) : time_all(timed);
  std::map<std::string, Json> by_name;
  for (Json& record : all["benchmarks"]) {
    Json& records = by_name[record["run_name"].get<std::string>()];
    records.push_back(std::move(record));
  }
  for (Group& group : groups) {
    group.timer_context = all["context"].dump();
    for (Subject& subject : group.subjects) {
      if (subject.status) summarise(by_name[subject.name], subject);
    }
  }
}

}  // namespace ew::bench
