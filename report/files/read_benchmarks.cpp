#include <fmt/core.h>

#include <unordered_map>
#include <utility>

#include "core/names.hpp"
#include "report/files/read.hpp"

namespace ew::report {
namespace {

using bench::Measure;

bool read_flag(const std::optional<UserJson>& json) { return json && json->boolean(); }

BenchCore read_core(UserJson json) {
  BenchCore core{read_int(json.at("cpu"))};
  const UserJson governor = json.at("governor");
  const UserJson khz = json.at("khz");
  if (governor.kind() != UserJson::Kind::null) core.governor = governor.string();
  if (khz.kind() != UserJson::Kind::null) core.khz = read_count(khz);
  return core;
}

BenchBackend read_contender(UserJson json) {
  return {.name = json.at("name").string(),
          .peer = json.at("peer").boolean(),
          .version = json.at("version").string(),
          .vector_bytes = read_size(json.at("vector_bytes")),
          .features = json.at("features").string(),
          .device = json.at("device").string()};
}

BenchResults read_context(UserJson json) {
  const UserJson measure = json.at("measure");
  const UserJson request = json.at("request");
  return {.ewcheck_version = json.at("ewcheck_version").string(),
          .compiler = json.at("compiler").string(),
          .device = read_device(json.at("device")),
          .measure = measure.checked(
              find_named("measure", measure.string(), bench::kMeasures, bench::measure_name)),
          .threads = read_int(request.at("threads"), 1),
          .settings = read_texts(request.at("settings")),
          .started = read_text(json.find("started")),
          .cores = read_list(json.find("cores"), read_core),
          .warnings = read_texts(json.find("warnings")),
          .model = read_text(json.find("model")),
          .modeller = read_text(json.find("modeller")),
          .backends = read_list(json.at("backends"), read_contender)};
}

// All but the costs, from the first record of a name.
Benchmark read_facts(UserJson record) {
  const std::string name = record.at("name").string();
  std::array<std::string, 4> parts;
  std::size_t part = 0;
  for (const char c : name) {
    if (c == '/' && ++part == parts.size()) break;
    if (c != '/') parts[part] += c;
  }
  if (parts.back().empty()) record.at("name").fail("expected BACKEND/OP/TYPE/WORKLOAD");
  const std::optional<UserJson> bytes = record.find("bytes");
  return {.name = name,
          .backend = parts[0],
          .cell = parts[1] + "/" + parts[2],
          .workload = parts[3],
          .kernel = read_text(record.find("label")),
          .elements = read_count(record.at("elements"), 1),
          .bytes = bytes ? read_count(*bytes) : 0,
          .inexact = record.find("inexact").has_value(),
          .coarse = read_flag(record.find("coarse"))};
}

double read_cost(UserJson record, Measure measure) {
  if (measure != Measure::timed) {
    const char* const key = measure == Measure::counted ? "instructions" : "cycles";
    return static_cast<double>(read_count(record.at(key), 1));
  }
  const UserJson unit = record.at("time_unit");
  if (unit.string() != "ns") unit.fail("expected 'ns'");
  const UserJson time = record.at("real_time");
  const double nanoseconds = time.number();
  // From a femtosecond to a month, so that no ratio of two overflows.
  if (nanoseconds < 1e-6 || nanoseconds > 3e15) time.fail("no run takes such a time");
  return nanoseconds;
}

void add_record(UserJson record, Measure measure, bool new_run, Benchmark& benchmark) {
  if (read_flag(record.find("error_occurred"))) {
    benchmark.unsupported =
        read_flag(record.find("unsupported")) && (benchmark.error.empty() || benchmark.unsupported);
    benchmark.error = record.at("error_message").string();
    if (benchmark.error.empty()) benchmark.error = "no reason was given";
    return;
  }
  const double cost = benchmark.costs.emplace_back(read_cost(record, measure));
  if (new_run || benchmark.run_costs.empty()) benchmark.run_costs.push_back(cost);
  benchmark.run_costs.back() = std::min(benchmark.run_costs.back(), cost);
}

}  // namespace

BenchResults read_benchmarks(UserJson top) {
  BenchResults results = read_context(top.at("context"));
  struct Seen {
    std::size_t place = 0;
    int run = 0;
  };
  std::unordered_map<std::string, Seen> by_name;
  for (const UserJson record : top.at("benchmarks").items()) {
    if (read_text(record.find("run_type")) == "aggregate") continue;
    const std::string name = record.at("name").string();
    Seen& seen = by_name.try_emplace(name, Seen{by_name.size()}).first->second;
    if (seen.run == 0) {
      results.benchmarks.push_back(read_facts(record));
    } else if (results.measure != Measure::timed) {
      record.fail(fmt::format("'{:.100}' is listed twice", name));
    }
    const std::optional<UserJson> numbered = record.find("run");
    const int run = numbered ? read_int(*numbered, std::max(seen.run, 1)) : std::max(seen.run, 1);
    add_record(record, results.measure, std::exchange(seen.run, run) != run,
               results.benchmarks[seen.place]);
  }
  // A kernel that failed in one run has failed.
  for (Benchmark& benchmark : results.benchmarks) {
    if (!benchmark.error.empty()) benchmark.costs = benchmark.run_costs = {};
  }
  return results;
}

}  // namespace ew::report
