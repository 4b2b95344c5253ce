#include "report/files/differences.hpp"
#include "report/files/merge.hpp"
#include "support/printable_text.hpp"

namespace ew::report {
namespace {

const BenchResults& benchmarks_of(const StoredFile& file) {
  return std::get<BenchResults>(file.content);
}

void check_alike(const StoredFile& first, const StoredFile& second) {
  const BenchResults& x = benchmarks_of(first);
  const BenchResults& y = benchmarks_of(second);
  Differences found;
  found.check("--device label", x.device.label, y.device.label);
  found.check("ewcheck version", x.ewcheck_version, y.ewcheck_version);
  found.check("--threads", x.request.threads, y.request.threads);
  if (x.measure == Measure::timed) found.check("compiler", x.compiler, y.compiler);
  found.check_measuring(x, y);
  // The gate pairs repetitions by their order, which a run without the baseline would upset.
  if (x.baselines() != y.baselines()) found.phrases.emplace_back("--baseline");
  for (const BenchBackend& ours : x.backends) {
    const auto theirs = std::ranges::find(y.backends, ours.name, &BenchBackend::name);
    if (theirs != y.backends.end())
      found.check(ours.name + "'s version", ours.version, theirs->version);
  }
  if (!found.any()) return;
  throw Error(
      invalid(fmt::format("{} and {} differ in {}", first.path, second.path, found.text())));
}

// If both files hold the same run, this returns the name of one of its benchmarks, and otherwise an
// empty string. Two timings can be equal by chance, so it takes a match of every timing.
std::string repeated_benchmark(const BenchResults& x, const BenchResults& y) {
  std::map<std::string_view, const BenchmarkResult*> by_name;
  for (const BenchmarkResult& benchmark : x.benchmarks) by_name[benchmark.name] = &benchmark;
  const auto within = [](const std::vector<double>& all, const std::vector<double>& part) {
    return !part.empty() &&
           std::search(all.begin(), all.end(), part.begin(), part.end()) != all.end();
  };
  std::string name;
  for (const BenchmarkResult& theirs : y.benchmarks) {
    const auto ours = by_name.find(theirs.name);
    if (ours == by_name.end()) continue;
    if (x.measure != Measure::timed) return theirs.name;
    if (!theirs.measured()) continue;
    if (!within(ours->second->costs, theirs.costs) && !within(theirs.costs, ours->second->costs))
      return {};
    if (name.empty()) name = theirs.name;
  }
  return name;
}

}  // namespace

void check_benchmarks_merge(const std::vector<StoredFile>& files) {
  for (const StoredFile& file : files) check_same_kind(files.front(), file);
  for (auto second = files.begin(); second != files.end(); ++second) {
    for (auto first = files.begin(); first != second; ++first) {
      check_alike(*first, *second);
      if (const std::string name =
              repeated_benchmark(benchmarks_of(*first), benchmarks_of(*second));
          !name.empty()) {
        throw Error(invalid(fmt::format("a run of {} is doubled: it is in {} and in {}",
                                        printable_text(name), first->path, second->path)));
      }
    }
  }
}

}  // namespace ew::report
