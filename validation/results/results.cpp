#include "validation/results/results.hpp"

#include <fmt/chrono.h>

#include <cmath>
#include <limits>

#include "validation/results/device.hpp"
#include "validation/results/json.hpp"

namespace ew {

namespace {

constexpr std::string_view kResultsFormat = "ewcheck-conformance";
constexpr int kResultsVersion = 1;
constexpr int kDeepest = 64;

// JSON has no infinity.
Json write_error(double error) { return std::isinf(error) ? Json("inf") : Json(error); }
double read_error(const Json& json) {
  return json == "inf" ? std::numeric_limits<double>::infinity() : json.get<double>();
}

Json write_binades(const std::map<int, double>& errors) {
  Json json = Json::object();
  for (const auto& [exponent, error] : errors) json[std::to_string(exponent)] = write_error(error);
  return json;
}

std::map<int, double> read_binades(const Json& json) {
  std::map<int, double> errors;
  for (const auto& [exponent, error] : json.items()) {
    errors[Json::parse(exponent).get<int>()] = read_error(error);
  }
  return errors;
}

}  // namespace

EW_JSON_FIELDS(Counts, passed, failed, unsupported, skipped, expected)
EW_JSON_FIELDS(Cache, level, type, bytes)
EW_JSON_FIELDS(Device, label, architecture, cpu, features, vector_bytes, cores, caches, emulated)
EW_JSON_FIELDS(Shard, index, count)
EW_JSON_FIELDS(Request, suite, suite_version, seed, backends, ops, types, case_id, own_cases,
               settings, shard, timeout, contract, oracle)

static void to_json(Json& json, const Example& example) {
  json = {{"index", example.index}, {"a", example.a},
          {"b", example.b},         {"expected", example.expected},
          {"got", example.got},     {"error", write_error(example.error)}};
}

static void from_json(const Json& json, Example& example) {
  example = {json.at("index"),    json.at("a"),   json.at("b"),
             json.at("expected"), json.at("got"), read_error(json.at("error"))};
}

EW_JSON_FIELDS(Worst, case_id, example)
EW_JSON_FIELDS(Finding, cell, cause, kind, cases, elements, diagnosis, case_id, detail, examples,
               replay, files, expected, note)

static void to_json(Json& json, const CellResult& cell) {
  json = {{"cell", cell.cell},
          {"kernels", cell.kernels},
          {"counts", cell.counts},
          {"worst_error", write_error(cell.worst_error())}};
  if (cell.worst) json["worst"] = *cell.worst;
  if (!cell.declined.empty()) json["declined"] = cell.declined;
  if (!cell.digest.empty()) json["digest"] = cell.digest;
  if (!cell.gone.empty()) json["gone"] = cell.gone;
  if (cell.positive.empty() && cell.negative.empty()) return;
  json["binades"] = {{"positive", write_binades(cell.positive)},
                     {"negative", write_binades(cell.negative)}};
}

static void from_json(const Json& json, CellResult& cell) {
  json.at("cell").get_to(cell.cell);
  json.at("kernels").get_to(cell.kernels);
  json.at("counts").get_to(cell.counts);
  if (json.contains("worst")) cell.worst = json["worst"].get<Worst>();
  cell.declined = json.value("declined", "");
  cell.digest = json.value("digest", "");
  cell.gone = json.value("gone", std::vector<std::string>());
  if (!json.contains("binades")) return;
  cell.positive = read_binades(json["binades"].at("positive"));
  cell.negative = read_binades(json["binades"].at("negative"));
}

EW_JSON_FIELDS(BackendResult, name, vector_bytes, features, device, version, seconds, cells,
               findings)
EW_JSON_FIELDS(Results, ewcheck_version, compiler, started, device, request, complete, backends)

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

Result<Results> read_results(std::string_view text) {
  try {
    const Json json = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
      if (depth > kDeepest)
        throw Error(invalid(fmt::format("it is over {} levels deep", kDeepest)));
      return true;
    });
    if (!json.is_object() || json.value("format", "") != kResultsFormat) {
      throw Error(invalid(fmt::format("its format is not '{}'", kResultsFormat)));
    }
    if (const int version = json.at("version"); version > kResultsVersion) {
      return invalid(
          fmt::format("these results are in format version {}, and this ewcheck reads "
                      "up to {}: use a later one",
                      version, kResultsVersion));
    }
    return json.get<Results>();
  } catch (const std::exception& error) {
    return invalid(fmt::format("not a whole results file: {}", error.what()));
  }
}

}  // namespace ew
