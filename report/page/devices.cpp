#include "report/page/devices.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <tuple>

#include "support/lists.hpp"
#include "validation/results/json.hpp"

namespace ew::report {
namespace {

template <class Named>
std::string unused_name(const std::string& wanted, const std::vector<Named>& others) {
  std::string name = wanted;
  const auto taken = [&](const Named& other) { return other.name == name; };
  for (int number = 2; std::any_of(others.begin(), others.end(), taken); ++number) {
    name = fmt::format("{} ({})", wanted, number);
  }
  return name;
}

template <class T, class Key>
bool equal_by(const std::vector<T>& a, const std::vector<T>& b, Key key) {
  return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                    [&](const T& x, const T& y) { return key(x) == key(y); });
}

// The number of cores is not compared, because it only says how many one process was allowed.
bool same_hardware(const Device& a, const Device& b) {
  const auto key = [](const Device& d) {
    return std::tie(d.architecture, d.cpu, d.features, d.vector_bytes, d.caches, d.emulated);
  };
  return key(a) == key(b);
}

DeviceReport& report_for(const Device& device, std::vector<DeviceReport>& reports) {
  for (DeviceReport& report : reports) {
    if (report.device.label == device.label && same_hardware(report.device, device)) return report;
  }
  DeviceReport fresh{unused_name(device.label.empty() ? "(no label)" : device.label, reports),
                     device};
  for (DeviceReport& report : reports) {
    if (report.device.label != device.label) continue;
    for (DeviceReport* namesake : {&report, &fresh}) {
      add_absent(namesake->notes, {"This label is also on other hardware, which is shown apart."});
    }
  }
  return reports.emplace_back(std::move(fresh));
}

void add_file(DeviceReport& report, const std::string& path, Results run) {
  if (run.backends.empty()) report.notes.push_back(path + " holds no back end.");
  for (BackendResult& backend : std::exchange(run.backends, {})) {
    std::string name = unused_name(backend.name, report.sweeps);
    if (name != backend.name) {
      add_absent(report.notes,
                 {backend.name + " was swept more than once, and each sweep is shown apart."});
    }
    report.sweeps.push_back({std::move(name), path, run, std::move(backend)});
  }
}

bool measured_alike(const BenchResults& a, const BenchResults& b) {
  const auto key = [](const BenchResults& r) {
    return std::tie(r.ewcheck_version, r.compiler, r.measure, r.request.threads, r.request.settings,
                    r.model, r.modeller);
  };
  return key(a) == key(b) &&
         equal_by(a.cores, b.cores,
                  [](const Core& core) { return std::tie(core.cpu, core.governor); }) &&
         equal_by(a.backends, b.backends, [](const BenchBackend& x) {
           return std::tie(x.name, x.peer, x.version, x.vector_bytes, x.features, x.device);
         });
}

bool overlap(const BenchResults& a, const BenchResults& b) {
  std::set<std::pair<std::string_view, std::string_view>> seen;
  for (const BenchmarkResult& benchmark : a.benchmarks)
    seen.emplace(benchmark.cell, benchmark.workload);
  return std::any_of(b.benchmarks.begin(), b.benchmarks.end(),
                     [&](const BenchmarkResult& benchmark) {
                       return seen.contains({benchmark.cell, benchmark.workload});
                     });
}

std::string conditions_of(const BenchSet& set) {
  const BenchResults& results = set.results;
  return fmt::format(
      "{}{}{}{}", measure_name(results.measure),
      set.timed_under_emulation() ? " under emulation" : "",
      results.model.empty() ? "" : " on " + results.model,
      results.request.threads > 1 ? fmt::format(", {} threads", results.request.threads) : "");
}

void add_file(DeviceReport& report, const std::string& path, BenchResults results) {
  for (BenchSet& set : report.benches) {
    if (!measured_alike(set.results, results) || overlap(set.results, results)) continue;
    set.paths.push_back(path);
    add_absent(set.results.warnings, results.warnings);
    std::move(results.benchmarks.begin(), results.benchmarks.end(),
              std::back_inserter(set.results.benchmarks));
    return;
  }
  BenchSet set{"", {path}, std::move(results)};
  set.name = unused_name(conditions_of(set), report.benches);
  report.benches.push_back(std::move(set));
}

}  // namespace

std::vector<DeviceReport> group_by_device(std::vector<StoredFile> files) {
  std::vector<DeviceReport> reports;
  for (StoredFile& file : files) {
    std::visit(
        [&](auto& content) {
          DeviceReport& report = report_for(content.device, reports);
          add_file(report, as_utf8(file.path), std::move(content));
        },
        file.content);
  }
  return reports;
}

}  // namespace ew::report
