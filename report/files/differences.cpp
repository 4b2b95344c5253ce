#include "report/files/differences.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/printable_text.hpp"

namespace ew::report {

void Differences::check_judging(const Request& x, const Request& y) {
  check("contract", x.contract, y.contract);
  check("oracle", x.oracle, y.oracle);
  check("--flush-to-zero", x.flush_to_zero, y.flush_to_zero);
}

void Differences::check_cases(const Request& x, const Request& y) {
  check("suite", x.suite, y.suite);
  check("seed", x.seed, y.seed);
  if (x.suite_version == y.suite_version) {
    check("--skip-large", x.skip_large, y.skip_large);
    check("--huge", x.huge, y.huge);
  }
  check("--case", x.case_id, y.case_id);
  if (x.own_cases != y.own_cases) phrases.emplace_back("own cases");
}

void Differences::check_measuring(const BenchResults& x, const BenchResults& y) {
  check("architecture", x.device.architecture, y.device.architecture);
  check("CPU model", x.device.cpu, y.device.cpu);
  check("CPU features", x.device.features, y.device.features);
  check("vector length", 8 * x.device.vector_bytes, 8 * y.device.vector_bytes);
  check("emulation", x.device.emulated, y.device.emulated);
  check("options", x.request.settings, y.request.settings);
  check("contract", x.request.contract, y.request.contract);
  const auto cores = [](const BenchResults& results) {
    std::vector<std::string> numbers(results.cores.size());
    std::ranges::transform(results.cores, numbers.begin(),
                           [](const Core& core) { return std::to_string(core.cpu); });
    return numbers;
  };
  check("cores", cores(x), cores(y));
  check("model", x.model, y.model);
  check("modeller", x.modeller, y.modeller);
  if (x.measure != Measure::timed) check("compiler", x.compiler, y.compiler);
  for (const BenchBackend& ours : x.backends) {
    const auto theirs = std::ranges::find(y.backends, ours.name, &BenchBackend::name);
    if (theirs != y.backends.end()) check(ours.name + "'s device", ours.device, theirs->device);
  }
  std::map<std::string_view, std::int64_t> sizes;
  for (const BenchmarkResult& benchmark : x.benchmarks) sizes[benchmark.name] = benchmark.elements;
  for (const BenchmarkResult& benchmark : y.benchmarks) {
    const auto size = sizes.find(benchmark.name);
    if (size == sizes.end() || size->second == benchmark.elements) continue;
    return check("the elements of " + benchmark.name, size->second, benchmark.elements);
  }
}

std::string Differences::text() const {
  return printable_text(fmt::to_string(fmt::join(phrases, ", ")));
}

std::string Differences::show(const std::vector<std::string>& words) {
  return fmt::to_string(fmt::join(words, " "));
}

}  // namespace ew::report
