#include "report/gate/baseline.hpp"

namespace ew::report {
namespace {

// Returns the file that would hold only the back ends that are keys of `names`, under the names
// that are its values.
BenchResults renamed_part(const BenchResults& all,
                          const std::map<std::string, std::string>& names) {
  BenchResults part{static_cast<const BenchContext&>(all)};
  part.backends.clear();
  for (BenchBackend backend : all.backends) {
    if (!names.contains(backend.name)) continue;
    backend.name = names.at(backend.name);
    backend.baseline_of.clear();
    part.backends.push_back(std::move(backend));
  }
  for (const BenchmarkResult& benchmark : all.benchmarks) {
    if (!names.contains(benchmark.backend)) continue;
    BenchmarkResult& renamed = part.benchmarks.emplace_back(benchmark);
    renamed.backend = names.at(benchmark.backend);
    renamed.name.replace(0, benchmark.backend.size(), renamed.backend);
  }
  return part;
}

}  // namespace

GateVerdict compare_with_baseline(const StoredFile& file, GateRules rules) {
  const auto* const all = std::get_if<BenchResults>(&file.content);
  if (all == nullptr || all->baselines().empty()) {
    throw Error(invalid(file.path + " is not from bench --baseline, so the gate needs two files: "
                                    "the old results and the new"));
  }
  const std::map<std::string, std::string> old_names = all->baselines();
  std::map<std::string, std::string> new_names;
  for (const auto& [old_name, name] : old_names) new_names[name] = name;
  rules.in_rounds = true;
  return compare({file.path, renamed_part(*all, old_names)},
                 {file.path, renamed_part(*all, new_names)}, rules);
}

}  // namespace ew::report
