#include "report/page/facts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/page/speed.hpp"

namespace ew::report {
namespace {

using Words = std::vector<std::string>;

std::string listed(Words words, std::string_view separator = ", ") {
  std::erase(words, "");
  return fmt::to_string(fmt::join(words, separator));
}

template <class T, class Describe>
std::string each_listed(const std::vector<T>& items, Describe describe) {
  Words words(items.size());
  std::transform(items.begin(), items.end(), words.begin(), describe);
  return listed(std::move(words), "; ");
}

Facts stated(Facts facts) {
  std::erase_if(facts, [](const auto& fact) { return fact.second.empty(); });
  return facts;
}

std::string vectors_of(const Device& device) {
  return device.vector_bytes == 0 ? "" : fmt::format("{}-bit vectors", 8 * device.vector_bytes);
}

template <class Backend>
std::string backend_text(const Backend& backend) {
  return listed({listed({backend.name, backend.version}, " "), backend.device,
                 vectors_text(backend.name, backend.vector_bytes), backend.features});
}

std::string cache_text(const Cache& cache) {
  return fmt::format("L{} {} {} KiB", cache.level, cache.type, cache.bytes / 1024);
}

std::string core_text(const Core& core) {
  return listed({fmt::format("cpu {}", core.cpu), core.governor,
                 core.khz == 0 ? "" : fmt::format("{} MHz", core.khz / 1000)});
}

std::string own_case_text(const std::map<std::string, std::string>& own) {
  Words words;
  for (const auto& [key, value] : own) words.push_back(fmt::format("{}={}", key, value));
  return listed(std::move(words), " ");
}

std::string selection_text(const Request& request) {
  return listed({listed(request.ops), listed(request.types), request.case_id}, "; ");
}

template <class Run>
std::string program_text(const Run& run) {
  return fmt::format("ewcheck {}, built by {}", run.ewcheck_version, run.compiler);
}

}  // namespace

Facts facts_of(const Device& device) {
  return stated({{"CPU", device.cpu},
                 {"Architecture", listed({device.architecture, vectors_of(device)})},
                 {"Runs on", device.emulated ? "an emulator" : "hardware"},
                 {"Features", listed(device.features)},
                 {"Caches", each_listed(device.caches, cache_text)}});
}

Facts facts_of(const Sweep& sweep) {
  const Request& request = sweep.run.request;
  const Counts cases = sweep.backend.counts();
  return stated(
      {{"Back end", backend_text(sweep.backend)},
       {"Cases",
        fmt::format("{} passed, {} failed, {} expected, {} unsupported, {} skipped", cases.passed,
                    cases.failed, cases.expected, cases.unsupported, cases.skipped)},
       {"Suite",
        fmt::format("{}, version {}, seed {}", request.suite, request.suite_version, request.seed)},
       {"Contract", fmt::format("{}, against {}", request.contract, request.oracle)},
       {"Selection", selection_text(request)},
       {"Own cases", each_listed(request.own_cases, own_case_text)},
       {"Settings", listed(request.settings, " ")},
       {"Run", fmt::format("{}, {:.1f} s, {} usable core(s)", sweep.run.started,
                           sweep.backend.seconds, sweep.run.device.cores)},
       {"Program", program_text(sweep.run)},
       {"File", sweep.path}});
}

Facts facts_of(const BenchSet& set) {
  const BenchResults& results = set.results;
  const auto contender_text = [](const BenchBackend& backend) {
    return backend_text(backend) + (backend.peer ? " (peer)" : "");
  };
  return stated({{"Back ends", each_listed(results.backends, contender_text)},
                 {"Model", listed({results.model, results.modeller})},
                 {"Threads", std::to_string(results.request.threads)},
                 {"Cores", each_listed(results.cores, core_text)},
                 {"Settings", listed(results.request.settings, " ")},
                 {"Started", results.started},
                 {"Program", program_text(results)},
                 {"Files", listed(set.paths)}});
}

std::string hardware_line(const Device& device) {
  return listed(
      {device.cpu, device.architecture, vectors_of(device), device.emulated ? "emulated" : ""});
}

std::string scope_line(const Sweep& sweep) {
  const Request& request = sweep.run.request;
  const Request usual;
  const std::string selection = selection_text(request);
  return listed(
      {sweep.run.complete ? "" : "interrupted", request.suite,
       request.contract == usual.contract ? "" : "contract " + request.contract,
       request.oracle == usual.oracle ? "" : "against " + request.oracle,
       request.fail_on == usual.fail_on ? "" : fmt::format("--fail-on {}", name(request.fail_on)),
       request.flush_to_zero ? "flush to zero" : "", request.own_cases.empty() ? "" : "own cases",
       listed(request.settings, " "),
       sweep.backend.device.empty() ? "" : "on " + sweep.backend.device,
       selection.empty() ? "" : "only " + selection});
}

std::vector<std::pair<std::string, std::string>> shortfalls_of(const Sweep& sweep) {
  std::vector<std::pair<std::string, std::string>> shortfalls;
  for (const CellResult& cell : sweep.backend.cells) {
    if (!cell.less_checked.empty()) {
      shortfalls.emplace_back(cell.cell, "It is less checked than before: " + cell.less_checked);
    }
    if (cell.counts.skipped > 0 && sweep.run.complete) {
      shortfalls.emplace_back(cell.cell, skipped_text(cell));
    }
  }
  return shortfalls;
}

std::vector<std::string> warnings_of(const BenchSet& set) {
  Words warnings;
  if (set.timed_under_emulation()) {
    warnings.emplace_back("Timed under emulation: these figures say nothing about real hardware.");
  }
  if (const std::size_t wrong = wrong_kernels(set.results).size(); wrong > 0) {
    warnings.push_back(fmt::format("{} benchmark(s) failed or gave a wrong output.", wrong));
  }
  warnings.insert(warnings.end(), set.results.warnings.begin(), set.results.warnings.end());
  return warnings;
}

}  // namespace ew::report
