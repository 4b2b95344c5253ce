#include <fmt/core.h>

#include <unordered_map>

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

}  // namespace

BenchResults read_benchmarks(UserJson top) {
  BenchResults results = read_context(top.at("context"));
  std::unordered_map<std::string, std::size_t> places;
  for (const UserJson record : top.at("benchmarks").items()) {
    if (read_text(record.find("run_type")) == "aggregate") continue;
    const auto [place, first] = places.try_emplace(record.at("name").string(), places.size());
    if (first) results.benchmarks.push_back(read_facts(record));
    Benchmark& benchmark = results.benchmarks[place->second];
    const bool failed = read_flag(record.find("error_occurred"));
    if (!first && (results.measure != Measure::timed || failed || !benchmark.measured())) {
      record.fail(fmt::format("'{:.100}' is listed twice", benchmark.name));
    }
    if (failed) {
      benchmark.error = record.at("error_message").string();
      benchmark.unsupported = read_flag(record.find("unsupported"));
    } else {
      benchmark.costs.push_back(read_cost(record, results.measure));
    }
  }
  return results;
}

}  // namespace ew::report
