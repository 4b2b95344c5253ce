#include "bench/timer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

void run_subject(benchmark::State& state, const Repeat* repeat) {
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

void summarise(const Json& records, Subject& subject) {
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
  // Set on each benchmark instead, these would become suffixes of its name.
  static std::vector<std::string> flags;
  flags = {"ewcheck", fmt::format("--benchmark_repetitions={}", repetitions),
           fmt::format("--benchmark_min_time={}", min_seconds),
           "--benchmark_enable_random_interleaving=true"};
  std::vector<char*> argv(flags.size());
  std::transform(flags.begin(), flags.end(), argv.begin(), [](auto& flag) { return flag.data(); });
  int argc = static_cast<int>(argv.size());
  benchmark::Initialize(&argc, argv.data());
}

void time_subjects(Group& group, const std::vector<Repeat>& repeats) {
  for (std::size_t i = 0; i < repeats.size(); ++i) {
    if (!group.subjects[i].status) continue;
    benchmark::RegisterBenchmark(group.subjects[i].name.c_str(), run_subject, &repeats[i])
        ->Unit(benchmark::kNanosecond);
  }
  group.timings = run_registered();
  const Json timings = Json::parse(group.timings);
  for (Subject& subject : group.subjects) {
    if (subject.status) summarise(timings["benchmarks"], subject);
  }
}

}  // namespace ew::bench
