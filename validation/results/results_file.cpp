// The format of `ewcheck run --json`. fields.hpp explains how to read and extend the description.
#include <cmath>

#include "validation/results/fields.hpp"
#include "validation/results/results.hpp"

namespace ew {
namespace {

// JSON has no infinity, so an infinite error is the string "inf".
struct ErrorOrInfinity {
  static Json write(double error) { return std::isinf(error) ? Json("inf") : Json(error); }
  static void read(UserJson json, double& error) {
    error = INFINITY;
    if (json.kind() == UserJson::Kind::string && json.string() == "inf") return;
    DefaultEncoding::read(json, error);
  }
};

struct AnyUnsigned64 {
  static Json write(std::uint64_t number) { return number; }
  static void read(UserJson json, std::uint64_t& number) {
    number = parse_whole_number<std::uint64_t>(json, json.number_text());
  }
};

// Keeps bytes that are not UTF-8, so that two such labels stay different.
struct TextInAnyEncoding {
  static Json write(const std::string& text) { return as_utf8(text); }
  static void read(UserJson json, std::string& text) { text = json.string(); }
};

struct SeverityName {
  static Json write(Severity severity) { return name(severity); }
  static void read(UserJson json, Severity& severity) {
    const Result<Severity> named = parse_severity(json.string());
    if (!named) json.fail(named.status().reason());
    severity = *named;
  }
};

// Returns the name of each of `items`, which were read from `list`, and refuses a repeated name.
template <class Item, class NameOf>
std::set<std::string> unique_names(UserJson list, const std::vector<Item>& items, NameOf name_of) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < items.size(); ++i) {
    const auto [name, is_new] = names.insert(std::invoke(name_of, items[i]));
    if (!is_new) list.items()[i].fail(fmt::format("'{:.100}' is listed twice", *name));
  }
  return names;
}

void check_findings_match_cells(UserJson json, const BackendResult& backend) {
  const std::set<std::string> cells =
      unique_names(json.at("cells"), backend.cells, &CellResult::cell);
  const UserJson findings = json.at("findings");
  std::set<std::string> with_findings;
  for (std::size_t i = 0; i < backend.findings.size(); ++i) {
    const std::string& cell = backend.findings[i].cell;
    if (!cells.contains(cell)) findings.items()[i].at("cell").fail("the back end has no such cell");
    with_findings.insert(cell);
  }
  unique_names(findings, backend.findings,
               [&](const Finding& finding) { return backend.key(finding); });
  for (const CellResult& cell : backend.cells) {
    if (cell.counts.failed + cell.counts.expected > 0 && !with_findings.contains(cell.cell)) {
      json.fail(fmt::format("'{:.100}' has failed cases, but no finding", cell.cell));
    }
  }
}

}  // namespace

// The overloads of `describe` are found by their argument's namespace, so they cannot be in the
// unnamed one.

static void describe(Fields& fields, Cache& cache) {
  fields.required("level", cache.level);
  fields.required("type", cache.type);
  fields.required("bytes", cache.bytes);
}

void describe(Fields& fields, Device& device) {
  fields.required("label", device.label, TextInAnyEncoding());
  fields.required("architecture", device.architecture);
  fields.required("cpu", device.cpu);
  fields.required("features", device.features);
  fields.required("vector_bytes", device.vector_bytes);
  fields.required("cores", device.cores);
  fields.required("caches", device.caches);
  fields.required("emulated", device.emulated);
}

static void describe(Fields& fields, Shard& shard) {
  const auto count = [&] { fields.required("count", shard.count, WholeNumber{1}); };
  if (fields.source()) count();  // It is written second, but the index is checked against it.
  fields.required("index", shard.index, WholeNumber{1, shard.count});
  count();
}

static void describe(Fields& fields, UncoveredNode& node) {
  fields.required("name", node.name);
  fields.required("op", node.op);
  fields.required("reason", node.reason);
}

static void describe(Fields& fields, ModelCoverage& model) {
  fields.required("file", model.file);
  fields.required("elementwise_nodes", model.elementwise_nodes);
  fields.required("covered_nodes", model.covered_nodes, WholeNumber{0, model.elementwise_nodes});
  fields.required("uncovered", model.uncovered);
}

static void describe(Fields& fields, Request& request) {
  fields.required("suite", request.suite);
  fields.required("suite_version", request.suite_version);
  fields.required("seed", request.seed, AnyUnsigned64());
  fields.required("backends", request.backends);
  fields.required("ops", request.ops);
  fields.required("types", request.types);
  fields.required("case_id", request.case_id);
  fields.required("own_cases", request.own_cases);
  fields.required("settings", request.settings);
  fields.required("shard", request.shard);
  fields.required("timeout", request.timeout);
  fields.required("contract", request.contract);
  fields.required("oracle", request.oracle);
  fields.written_if(request.fail_on != Severity::rounding, "fail_on", request.fail_on,
                    SeverityName());
  fields.written_if(request.flush_to_zero, "flush_to_zero", request.flush_to_zero);
  fields.written_if(request.skip_large, "skip_large", request.skip_large);
  fields.written_if(request.huge, "huge", request.huge);
  fields.written_if(request.model.has_value(), "model", request.model);
}

static void describe(Fields& fields, Counts& counts) {
  fields.required("passed", counts.passed);
  fields.required("failed", counts.failed);
  fields.required("unsupported", counts.unsupported);
  fields.required("skipped", counts.skipped);
  fields.required("expected", counts.expected);
}

static void describe(Fields& fields, Example& example) {
  fields.required("index", example.index);
  fields.required("a", example.a);
  fields.required("b", example.b);
  fields.omitted_if_empty("c", example.c);
  fields.required("expected", example.expected);
  fields.required("got", example.got);
  fields.required("error", example.error, ErrorOrInfinity());
}

static void describe(Fields& fields, Worst& worst) {
  fields.required("case_id", worst.case_id);
  fields.required("example", worst.example);
}

static void describe_binades(Fields& fields, CellResult& cell) {
  fields.required("positive", cell.positive, ErrorOrInfinity());
  fields.required("negative", cell.negative, ErrorOrInfinity());
}

// A file gives the worst error twice. The reader trusts "worst_error" over the example's own.
static void describe_worst_error(Fields& fields, CellResult& cell) {
  double error = cell.worst_error();
  fields.required("worst_error", error, ErrorOrInfinity());
  if (error == 0 && !cell.worst) return;
  if (!cell.worst) cell.worst.emplace();
  fields.optional("worst", *cell.worst);
  cell.worst->example.error = error;
}

static void describe(Fields& fields, PartResult& part) {
  fields.required("cases", part.cases);
  fields.required("checked", part.checked);
  fields.required("worst_error", part.worst_error, ErrorOrInfinity());
}

static void describe(Fields& fields, Extent& extent) {
  fields.required("cases", extent.cases);
  fields.required("severity", extent.severity, SeverityName());
}

static void describe(Fields& fields, CellResult& cell) {
  fields.required("cell", cell.cell);
  fields.required("kernels", cell.kernels);
  fields.required("counts", cell.counts);
  describe_worst_error(fields, cell);
  fields.omitted_if_empty("declined", cell.declined);
  fields.omitted_if_empty("skipped_because", cell.skipped_because);
  fields.omitted_if_empty("less_checked", cell.less_checked);
  fields.written_if(cell.overread_bytes > 0, "overread_bytes", cell.overread_bytes);
  fields.omitted_if_empty("parts", cell.parts);
  fields.omitted_if_empty("digest", cell.digest);
  fields.omitted_if_empty("gone", cell.gone);
  fields.omitted_if_empty("unseen", cell.unseen);
  fields.written_if(!cell.positive.empty() || !cell.negative.empty(), "binades", cell,
                    &describe_binades);
}

static void describe(Fields& fields, Finding& finding) {
  fields.required("cell", finding.cell);
  fields.required("cause", finding.cause);
  fields.required("kind", finding.kind);
  fields.required("cases", finding.cases);
  fields.required("elements", finding.elements, WholeNumber{0, std::int64_t{1} << 53U});
  fields.required("diagnosis", finding.diagnosis);
  fields.required("case_id", finding.case_id);
  fields.required("detail", finding.detail);
  fields.required("examples", finding.examples);
  fields.required("replay", finding.replay);
  fields.required("files", finding.files);
  fields.required("expected", finding.expected);
  fields.required("note", finding.note);
  fields.optional("slice", finding.slice);
  if (fields.source()) finding.severity = severity_of_key(finding.cause, finding.kind);
  fields.optional("severity", finding.severity, SeverityName());
  fields.omitted_if_empty("extent", finding.extent);
  fields.written_if(finding.intermittent, "intermittent", finding.intermittent);
  fields.omitted_if_empty("grown", finding.grown);
}

// The file has whole keys, so that a user can search it for one. Only their labels are read back.
static void describe_keys(Fields& fields, const BackendResult& backend, Finding& finding) {
  fields.write_only("key", backend.key(finding));
  std::vector<std::string> keys = finding.labels();
  for (std::string& key : keys) key = backend.key(finding.cell, key);
  fields.optional("keys", keys);
  finding.joined.clear();
  for (const std::string& key : keys) {
    std::string label = key.substr(key.rfind('/') + 1);
    if (label != finding.label()) finding.joined.push_back(std::move(label));
  }
}

static void describe(Fields& fields, LayerResult& layer) {
  fields.required("name", layer.name);
  fields.required("position", layer.position);
  fields.required("cell", layer.cell);
  fields.required("verdict", layer.verdict);
  fields.required("counts", layer.counts);
  fields.required("worst_error", layer.worst_error, ErrorOrInfinity());
  fields.omitted_if_empty("declined", layer.declined);
  fields.omitted_if_empty("findings", layer.findings);
  fields.written_if(!layer.findings.empty(), "severity", layer.severity, SeverityName());
}

static void describe(Fields& fields, BackendResult& backend) {
  fields.required("name", backend.name);
  fields.required("vector_bytes", backend.vector_bytes);
  fields.required("features", backend.features);
  fields.required("device", backend.device);
  fields.required("version", backend.version);
  fields.required("seconds", backend.seconds);
  fields.required("cells", backend.cells);
  fields.required("findings", backend.findings, [&](Fields& finding_fields, Finding& finding) {
    describe(finding_fields, finding);
    describe_keys(finding_fields, backend, finding);
  });
  fields.omitted_if_empty("layers", backend.layers);
  if (fields.source()) check_findings_match_cells(*fields.source(), backend);
}

static void describe(Fields& fields, Results& results) {
  fields.format(kResultsFormat, kResultsVersion);
  fields.required("ewcheck_version", results.ewcheck_version);
  fields.required("compiler", results.compiler);
  fields.required("started", results.started);
  fields.required("device", results.device);
  fields.required("request", results.request);
  fields.required("complete", results.complete);
  fields.required("backends", results.backends);
}

std::string write_results(Results results) {
  Json json;
  Fields fields(json);
  describe(fields, results);
  results.backends.clear();  // The text can then take their memory.
  return json_text(json);
}

ModelCoverage read_model_coverage(UserJson json) {
  ModelCoverage model;
  Fields fields(json);
  describe(fields, model);
  return model;
}

Results read_results(UserJson top) {
  Results results;
  Fields fields(top);
  describe(fields, results);
  const UserJson backends = top.at("backends");
  if (results.backends.empty()) backends.fail("there is no back end");
  unique_names(backends, results.backends, &BackendResult::name);
  return results;
}

}  // namespace ew
