#include "bench/timer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <map>
#include <sstream>

#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

using Seconds = std::chrono::duration<double>;

Seconds repetition_time;

void run_subject(benchmark::State& state, const Repeat* repeat, Seconds warm_up) {
  const auto start = std::chrono::steady_clock::now();
  for (Seconds spent{}; spent < warm_up; spent = std::chrono::steady_clock::now() - start) {
    (*repeat)(1);
  }
  while (state.KeepRunningBatch(state.max_iterations)) (*repeat)(state.max_iterations);
}

std::string run_registered() {
  std::ostringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  return text.str();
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

void set_up_timer(int repetitions, double min_seconds) {
  repetition_time = Seconds(min_seconds);
  // These are given as flags, because setting them on a benchmark adds them to its name.
  static std::vector<std::string> flags;
  flags = {"ewcheck", fmt::format("--benchmark_repetitions={}", repetitions),
           fmt::format("--benchmark_min_time={}", min_seconds),
           "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> argv(flags.size());
  std::transform(flags.begin(), flags.end(), argv.begin(), [](auto& flag) { return flag.data(); });
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

void time_subjects(std::span<Group> groups, const std::vector<Repeat>& repeats) {
  std::size_t timed = 0;
  for (const Group& group : groups) timed += group.measured();
  // A small batch is stretched with longer warm-ups. Even a full batch needs a short one, because
  // the previous subject has filled the caches with its own data.
  const Seconds warm_up =
      repetition_time * std::max(0.1, double{kBatchSubjects} / static_cast<double>(timed) - 1);
  const Repeat* repeat = repeats.data();
  for (const Group& group : groups) {
    for (const Subject& subject : group.subjects) {
      if (subject.status) {
        benchmark::RegisterBenchmark(subject.name.c_str(), run_subject, repeat,
                                     group.bytes > kBatchBytes ? Seconds() : warm_up)
            ->Unit(benchmark::kNanosecond);
      }
      ++repeat;
    }
  }

  Json all = Json::parse(run_registered());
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
