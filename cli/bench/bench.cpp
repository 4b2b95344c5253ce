#include <fmt/core.h>

#include <algorithm>

#include "cli/bench/table.hpp"
#include "cli/commands.hpp"
#include "cli/common/selection.hpp"
#include "cli/common/worker.hpp"
#include "core/names.hpp"
#include "support/files.hpp"
#include "validation/plugin/catalogue.hpp"

namespace ew::cli {
namespace {

struct Benchmark {
  Problem problem;
  bench::Workload workload;
};

bool lists(const std::vector<std::string>& names, std::string_view wanted) {
  return std::find(names.begin(), names.end(), wanted) != names.end();
}

std::vector<Benchmark> choose_benchmarks(const BenchOptions& options) {
  for (const std::string& wanted : options.workloads) {
    if (wanted == "all") continue;
    find_named("workload", wanted, bench::kWorkloads, [](const auto& row) { return row.name; })
        .status()
        .check();
  }
  std::vector<Benchmark> benchmarks;
  for (const Cell& cell :
       select_cells({kCells.begin(), kCells.end()}, options.ops, options.types)) {
    for (const bench::Workload& workload : bench::kWorkloads) {
      if (!lists(options.workloads, workload.name) && !lists(options.workloads, "all")) continue;
      if (const auto problem = problem_on(cell, workload))
        benchmarks.push_back({*problem, workload});
    }
  }
  if (benchmarks.empty()) throw Error(invalid("nothing selected: unary ops do not broadcast"));
  return benchmarks;
}

std::vector<bench::Contender> open_contenders(const BenchOptions& options) {
  std::vector<BackendEntry> entries = all_backends(options.settings).value();
  if (options.backends.empty()) entries = default_backends(entries);
  for (const std::string& wanted : options.backends) find_backend(entries, wanted).status().check();
  std::vector<bench::Contender> contenders;
  for (const BackendEntry& entry : entries) {
    if (lists(options.backends, entry.name)) {
      contenders.push_back({entry.name, open_backend(entry), entry.origin == Origin::adapter});
    } else if (options.backends.empty() && entry.name != "opencl") {
      if (auto backend = entry.open()) {
        contenders.push_back({entry.name, std::move(*backend)});
      } else if (entry.origin == Origin::plugin) {
        fmt::print(stderr, "{} is unavailable: {}\n", entry.name, backend.status().reason());
      }
    }
  }
  if (contenders.empty()) {
    throw Error(
        {Code::unavailable, "this CPU has no vector back end; name another with --backend"});
  }
  return contenders;
}

std::size_t longest_name(const std::vector<Benchmark>& benchmarks, int threads) {
  std::size_t longest = 0;
  for (const auto& [problem, workload] : benchmarks) {
    longest = std::max(longest,
                       bench::benchmark_name("reference", problem.cell, workload, threads).size());
  }
  return longest;
}

Exit run_benchmarks(const std::vector<Benchmark>& benchmarks, const BenchOptions& options) {
  const std::vector<bench::Contender> contenders = open_contenders(options);
  const Request request{.suite = "bench", .ops = options.ops, .types = options.types};
  bench::Header header{start_results(request, options.device), options.workloads, options.threads,
                       options.repetitions, options.min_time};
  for (const bench::Contender& contender : contenders) {
    header.backends.emplace_back(contender.name, contender.backend->info());
  }
  fmt::print(
      "Timed on {}{}\n", header.run.device.label,
      header.run.device.emulated ? ", emulated: these times say nothing of real hardware" : "");
  const std::size_t width = longest_name(benchmarks, options.threads);
  print_bench_heading(width);

  bench::Timer timer(options.repetitions, options.min_time);
  int timed = 0;
  int failed = 0;
  for (const auto& [problem, workload] : benchmarks) {
    const bench::Group group = measure(problem, workload, contenders, options.threads, timer);
    print_bench_rows(group, width);
    for (std::size_t i = 0; i < contenders.size(); ++i) {
      const Code code = group.subjects[i].status.code();
      if (code != Code::unsupported) ++(code == Code::ok ? timed : failed);
    }
  }
  if (timed + failed == 0) throw Error({Code::unsupported, "nothing could be timed"});
  if (options.json) write_file(*options.json, {timer.json(header)}).check();
  if (failed == 0) return kConforms;
  fmt::print("{} of {} benchmarks FAILED\n", failed, timed + failed);
  return kDoesNotConform;
}

}  // namespace

Exit execute(const BenchOptions& options) {
  const std::vector<Benchmark> benchmarks = choose_benchmarks(options);
  if (options.json) check_writable(*options.json).check();
  return run_in_worker("the benchmark after the last one shown",
                       [&] { return run_benchmarks(benchmarks, options); });
}

}  // namespace ew::cli
