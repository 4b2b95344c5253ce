#include "cli/bench/plan.hpp"

#include <algorithm>
#include <map>

#include "validation/harness/selection/own_cases.hpp"

namespace ew::cli {
namespace {

// Names the workload of a user's own case. The name includes the shape and the scales that the user
// fixed, so that two files do not give the same name to different problems by accident.
std::string own_workload(const OwnCase& own, const std::string& workload) {
  std::string text = own.name;
  for (const std::string& part : {workload, own.name.empty() ? own.pins_text(":") : ""}) {
    if (!part.empty()) text += (text.empty() ? "" : ":") + part;
  }
  std::replace_if(
      text.begin(), text.end(), [](unsigned char c) { return c <= ' ' || c == '/'; }, '_');
  return text;
}

}  // namespace

BenchPlan plan_bench(const BenchOptions& options, const char* default_workload) {
  if (options.own.shape && !options.workloads.empty()) {
    throw Error(invalid("give --shape or --workload, not both"));
  }
  if (options.baseline && options.settings.plugins.size() != 1) {
    throw Error(invalid("--baseline needs exactly one --plugin, which is the new build"));
  }
  // A busy machine spoils some rounds, and the gate needs enough of the others.
  const int repetitions = options.repetitions.value_or(options.baseline ? 100 : 30);
  const Contract contract = load_contract(options.contract).value();
  BenchPlan plan{{.ops = options.ops,
                  .types = options.types,
                  .workloads = options.workloads,
                  .threads = options.threads,
                  .repetitions = repetitions,
                  .min_time = options.min_time,
                  .contract = contract.identity()},
                 contract};
  if (plan.request.workloads.empty()) plan.request.workloads = {default_workload};
  // Files with different settings cannot be compared, and two builds of a plug-in must be. So the
  // plug-ins' paths are left out of the settings.
  BackendSettings switches = options.settings;
  switches.plugins.clear();
  plan.request.settings = switches.flags();

  std::map<std::string, int> uses;
  const OwnCases selected = select_own_cases(options.ops, options.types, options.own);
  plan.model = selected.model;
  for (const OwnCase& own : selected.cases) {
    if (!own.text.empty()) plan.request.own_cases.push_back(own.text);
    for (bench::Benchmark& benchmark :
         bench::benchmarks_on(own.cells, plan.request.workloads, own.pins)) {
      benchmark.workload = own_workload(own, benchmark.workload);
      benchmark.is_layer = !own.name.empty() && !own.pins.shapes.empty() && own.cells.size() == 1;
      if (benchmark.problem.all().end == 0) {
        throw Error(invalid(benchmark.workload + " has no elements to measure"));
      }
      const int use = ++uses[benchmark_name("", benchmark, 1)];
      if (use > 1 && own.name.empty()) continue;  // The same problem is already planned.
      if (use > 1) benchmark.workload += "#" + std::to_string(use);
      plan.benchmarks.push_back(std::move(benchmark));
    }
  }
  if (plan.benchmarks.empty()) {
    throw Error(invalid("nothing selected: no such workload has such a cell"));
  }
  return plan;
}

}  // namespace ew::cli
