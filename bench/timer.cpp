#include "bench/timer.hpp"

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

void run_subject(benchmark::State& state, const Subject* subject) {
  state.SetLabel(subject->kernel.c_str());
  if (!subject->status) return state.SkipWithError(subject->status.reason().c_str());
  while (state.KeepRunningBatch(state.max_iterations)) subject->repeat(state.max_iterations);
}

Json run_registered() {
  std::stringstream text;
  benchmark::JSONReporter reporter;
  reporter.SetOutputStream(&text);
  benchmark::RunSpecifiedBenchmarks(&reporter);
  benchmark::ClearRegisteredBenchmarks();
  return Json::parse(text);
}

void summarise(const Json& records, Subject& subject) {
  std::vector<double> nanoseconds;
  for (const Json& record : records) {
    if (record["name"] == subject.name) nanoseconds.push_back(record["real_time"]);
  }
  std::sort(nanoseconds.begin(), nanoseconds.end());
  subject.seconds = nanoseconds.front() * 1e-9;
  subject.spread = nanoseconds[nanoseconds.size() / 2] / nanoseconds.front() - 1;
}

}  // namespace

Timer::Timer(int repetitions, double min_seconds) : results_(std::make_unique<Json>()) {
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

Timer::~Timer() = default;

void Timer::time(std::vector<Subject>& subjects, const Json& facts) {
  for (const Subject& subject : subjects) {
    benchmark::RegisterBenchmark(subject.name.c_str(), run_subject, &subject)
        ->Unit(benchmark::kNanosecond);
  }
  Json group = run_registered();
  for (Subject& subject : subjects) {
    if (subject.status) summarise(group["benchmarks"], subject);
  }
  (*results_)["context"] = group["context"];
  for (Json& record : group["benchmarks"]) {
    record["family_index"] = record["family_index"].get<std::int64_t>() + families_;
    record.update(facts);
    (*results_)["benchmarks"].push_back(std::move(record));
  }
  families_ += std::ssize(subjects);
}

std::string Timer::json(const Header& header) const {
  Json results = *results_;
  results["context"].update(to_json(header));
  return json_text(results);
}

}  // namespace ew::bench
