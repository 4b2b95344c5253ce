#include "validation/results/results.hpp"

#include <fmt/chrono.h>

#include <cmath>

#include "validation/results/json.hpp"

namespace ew {

namespace {

// JSON has no infinity.
Json write_error(double error) { return std::isinf(error) ? Json("inf") : Json(error); }

Json write_binades(const std::map<int, double>& errors) {
  Json json = Json::object();
  for (const auto& [exponent, error] : errors) json[std::to_string(exponent)] = write_error(error);
  return json;
}

}  // namespace

EW_JSON_WRITE(Counts, passed, failed, unsupported, skipped, expected)
EW_JSON_WRITE(Cache, level, type, bytes)
EW_JSON_WRITE(Device, label, architecture, cpu, features, vector_bytes, cores, caches, emulated)
EW_JSON_WRITE(Shard, index, count)
EW_JSON_WRITE(Request, suite, suite_version, seed, backends, ops, types, case_id, own_cases,
              settings, shard, timeout, contract, oracle)

static void to_json(Json& json, const Example& example) {
  json = {{"index", example.index}, {"a", example.a},
          {"b", example.b},         {"expected", example.expected},
          {"got", example.got},     {"error", write_error(example.error)}};
}

EW_JSON_WRITE(Worst, case_id, example)
EW_JSON_WRITE(Finding, cell, cause, kind, cases, elements, diagnosis, case_id, detail, examples,
              replay, files, expected, note, slice)

static void to_json(Json& json, const CellResult& cell) {
  json = {{"cell", cell.cell},
          {"kernels", cell.kernels},
          {"counts", cell.counts},
          {"worst_error", write_error(cell.worst_error())}};
  if (cell.worst) json["worst"] = *cell.worst;
  if (!cell.declined.empty()) json["declined"] = cell.declined;
  if (!cell.digest.empty()) json["digest"] = cell.digest;
  if (!cell.gone.empty()) json["gone"] = cell.gone;
  if (!cell.unseen.empty()) json["unseen"] = cell.unseen;
  if (cell.positive.empty() && cell.negative.empty()) return;
  json["binades"] = {{"positive", write_binades(cell.positive)},
                     {"negative", write_binades(cell.negative)}};
}

EW_JSON_WRITE(BackendResult, name, vector_bytes, features, device, version, seconds, cells,
              findings)
EW_JSON_WRITE(Results, ewcheck_version, compiler, started, device, request, complete, backends)

void BackendResult::count_expected() {
  std::map<std::string, std::int64_t> new_cases;
  std::set<std::string> with_known;
  for (const Finding& finding : findings) {
    if (finding.expected) {
      with_known.insert(finding.cell);
    } else {
      new_cases[finding.cell] += finding.cases;
    }
  }
  for (CellResult& cell : cells) {
    if (!with_known.contains(cell.cell)) continue;
    const std::int64_t failing = cell.counts.failed + cell.counts.expected;
    // A case with two new findings is in the sum twice, so this errs towards `failed`.
    cell.counts.failed = std::min(failing, new_cases[cell.cell]);
    cell.counts.expected = failing - cell.counts.failed;
  }
}

Results start_results(const Request& request, const std::optional<std::string>& label) {
#ifdef __clang__
  const char* const compiler = "Clang " __clang_version__;
#else
  const char* const compiler = "GCC " __VERSION__;
#endif
  Device device = describe_device();
  device.label = label.value_or(device.cpu);
  return {EW_VERSION, compiler, fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr))), device,
          request};
}

std::string write_results(const Results& results) {
  Json json = {{"format", kResultsFormat}, {"version", kResultsVersion}};
  to_json(json, results);
  json["device"]["label"] = as_utf8(results.device.label);
  for (std::size_t i = 0; i < results.backends.size(); ++i) {
    const BackendResult& backend = results.backends[i];
    for (std::size_t j = 0; j < backend.findings.size(); ++j) {
      json["backends"][i]["findings"][j]["key"] = backend.key(backend.findings[j]);
    }
  }
  return json_text(json);
}

}  // namespace ew
