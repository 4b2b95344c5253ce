// The format of `ewcheck bench --json`, which is Google Benchmark's with more keys. fields.hpp
// explains how to read and extend the description.
#include <unordered_map>
#include <utility>

#include "core/names.hpp"
#include "support/lists.hpp"
#include "validation/results/benchmarks.hpp"
#include "validation/results/fields.hpp"

namespace ew {
namespace {

// An empty text or a 0 stands for a fact that the system did not report, and is written as null.
struct NullIfUnknown {
  template <class Value>
  static Json write(const Value& value) {
    return value == Value() ? Json() : Json(value);
  }
  static void read(UserJson json, auto& value) {
    if (json.kind() != UserJson::Kind::null) DefaultEncoding::read(json, value);
  }
};

struct MeasureName {
  static Json write(Measure measure) { return measure_name(measure); }
  static void read(UserJson json, Measure& measure) {
    measure = json.checked(find_named("measure", json.string(), kMeasures, measure_name));
  }
};

// The text is for people. The reader notes only that the key is there.
struct Remark {
  static Json write(const std::string& text) { return text; }
  static void read(UserJson /*json*/, std::string& /*text*/) {}
};

// Google Benchmark writes the timed records, so these keys are only ever read.
double read_nanoseconds(UserJson record) {
  const UserJson unit = record.at("time_unit");
  if (unit.string() != "ns") unit.fail("expected 'ns'");
  const UserJson time = record.at("real_time");
  const double nanoseconds = time.number();
  // The bounds are a femtosecond and a month, so that no ratio of two times overflows.
  if (nanoseconds < 1e-6 || nanoseconds > 3e15) time.fail("no run takes such a time");
  return nanoseconds;
}

}  // namespace

static void describe(Fields& fields, Core& core) {
  fields.required("cpu", core.cpu);
  fields.required("governor", core.governor, NullIfUnknown());
  fields.required("khz", core.khz, NullIfUnknown());
}

static void describe(Fields& fields, BenchBackend& backend) {
  fields.required("name", backend.name);
  fields.required("peer", backend.peer);
  fields.required("version", backend.version);
  fields.required("vector_bytes", backend.vector_bytes);
  fields.required("features", backend.features);
  fields.required("device", backend.device);
  fields.omitted_if_empty("baseline_of", backend.baseline_of);
}

static void describe(Fields& fields, BenchRequest& request, Measure measure) {
  fields.write_only("ops", request.ops);
  fields.write_only("types", request.types);
  fields.write_only("workloads", request.workloads);
  fields.write_only("own_cases", request.own_cases);
  fields.required("settings", request.settings);
  fields.optional("contract", request.contract);
  fields.required("threads", request.threads, WholeNumber{1});
  if (measure != Measure::timed) return;
  fields.write_only("repetitions", request.repetitions);
  fields.write_only("min_time", request.min_time);
}

static void describe(Fields& fields, BenchContext& context) {
  const bool timed = context.measure == Measure::timed;
  const bool modelled = context.measure == Measure::modelled;
  fields.format(kBenchFormat, kBenchVersion);
  fields.required("ewcheck_version", context.ewcheck_version);
  fields.required("compiler", context.compiler);
  fields.required("device", context.device);
  fields.required("measure", context.measure, MeasureName());
  fields.required("request", context.request, [&](Fields& request_fields, BenchRequest& request) {
    describe(request_fields, request, context.measure);
  });
  fields.written_if(timed, "started", context.started);
  fields.written_if(timed, "cores", context.cores);
  fields.written_if(timed, "warnings", context.warnings);
  fields.written_if(modelled, "model", context.model);
  fields.written_if(modelled, "modeller", context.modeller);
  fields.required("backends", context.backends);
}

static void describe(Fields& fields, BenchRecord& record, Measure measure) {
  fields.required("name", record.name);
  fields.write_only("run_name", record.name);
  fields.write_only("run_type", "iteration");
  fields.written_if(record.failed, "error_occurred", record.failed);
  if (record.failed) {
    fields.required("error_message", record.error);
    fields.optional("unsupported", record.unsupported);
    if (measure != Measure::timed) return;
    // Google Benchmark's own failed records have these, and its compare.py needs them.
    fields.write_only("iterations", 0);
    fields.write_only("real_time", 0);
    fields.write_only("cpu_time", 0);
    fields.write_only("time_unit", "ns");
    return;
  }
  fields.write_only("iterations", 1);
  switch (measure) {
    case Measure::timed: record.nanoseconds = read_nanoseconds(fields.source().value()); break;
    case Measure::counted:
      fields.required("instructions", record.instructions, WholeNumber{1});
      break;
    case Measure::modelled:
      fields.write_only("instructions", record.instructions);
      fields.required("cycles", record.cycles, WholeNumber{1});
      fields.write_only("unmodelled", record.unmodelled);
      break;
  }
}

// The reader takes the back end, the cell and the workload from the record's name.
static void describe(Fields& fields, BenchmarkFacts& facts) {
  fields.write_only("backend", facts.backend);
  fields.write_only("cell", facts.cell);
  fields.write_only("workload", facts.workload);
  fields.optional("label", facts.kernel);
  fields.required("elements", facts.elements, WholeNumber{1});
  fields.optional("bytes", facts.bytes);
  fields.write_only("shapes", facts.shapes);
  if (!facts.quantization.empty()) fields.write_only("quantization", facts.quantization);
  if (!facts.rounding.empty()) fields.write_only("rounding", facts.rounding);
  fields.written_if(facts.inexact.has_value(), "inexact", facts.inexact, Remark());
  fields.written_if(facts.inexact.has_value(), "coarse", facts.coarse);
  if (facts.configure_ns > 0) fields.write_only("configure_ns", facts.configure_ns);
}

namespace {

// In a merged timed file, this key of a record says which run of the command it came from.
constexpr const char* kRunKey = "run";

// An aggregate is Google Benchmark's mean, median or deviation of the repetitions of one run.
bool is_aggregate(UserJson record) {
  const std::optional<UserJson> type = record.find("run_type");
  return type && type->string() == "aggregate";
}

// A timed file has tens of thousands of records, so each takes one line and becomes text at once.
class BenchFileText {
 public:
  void add(const Json& record) {
    records_ += records_.empty() ? "\n" : ",\n";
    records_ += json_line(record);
  }

  std::string with_context(const Json& context) const {
    return fmt::format("{{\"context\": {},\"benchmarks\": [{}\n]}}\n", json_text(context),
                       records_);
  }

 private:
  std::string records_;
};

BenchmarkResult start_benchmark(UserJson first_record, const std::string& name) {
  std::array<std::string, 4> parts;
  std::size_t part = 0;
  for (const char c : name) {
    if (c == '/' && ++part == parts.size()) break;
    if (c != '/') parts[part] += c;
  }
  if (parts.back().empty()) first_record.at("name").fail("expected BACKEND/OP/TYPE/WORKLOAD");
  BenchmarkFacts facts;
  Fields fields(first_record);
  describe(fields, facts);
  return {.name = name,
          .backend = parts[0],
          .cell = parts[1] + "/" + parts[2],
          .workload = parts[3],
          .kernel = facts.kernel,
          .elements = facts.elements,
          .bytes = facts.bytes,
          .inexact = facts.inexact.has_value(),
          .coarse = facts.coarse};
}

void add_record(UserJson json, Measure measure, bool starts_run, BenchmarkResult& benchmark) {
  BenchRecord record;
  Fields fields(json);
  describe(fields, record, measure);
  if (record.failed) {
    benchmark.unsupported =
        record.unsupported && (benchmark.error.empty() || benchmark.unsupported);
    benchmark.error = record.error.empty() ? "no reason was given" : record.error;
    return;
  }
  const std::int64_t count = measure == Measure::counted ? record.instructions : record.cycles;
  const double cost = measure == Measure::timed ? record.nanoseconds : static_cast<double>(count);
  benchmark.costs.push_back(cost);
  if (starts_run || benchmark.run_costs.empty()) benchmark.run_costs.push_back(cost);
  benchmark.run_costs.back() = std::min(benchmark.run_costs.back(), cost);
}

// Copies a value of a file into a tree that can be changed and written.
Json editable_copy(UserJson json) {
  Json copy;
  switch (json.kind()) {
    case UserJson::Kind::null: break;
    case UserJson::Kind::boolean: copy = json.boolean(); break;
    case UserJson::Kind::number: copy = Json::parse(json.number_text()); break;
    case UserJson::Kind::string: copy = json.string(); break;
    case UserJson::Kind::array:
      copy = Json::array();
      json.for_each_item([&](UserJson item) { copy.push_back(editable_copy(item)); });
      break;
    case UserJson::Kind::object:
      copy = Json::object();
      for (const UserJson member : json.members()) copy[member.key()] = editable_copy(member);
      break;
  }
  return copy;
}

void join_contexts(Json& context, Json other) {
  if (context.is_null()) context = other;
  add_absent(context["backends"], other["backends"]);
  if (context.contains("warnings")) add_absent(context["warnings"], other["warnings"]);
  for (const std::string key : {"ops", "types", "workloads", "own_cases"}) {
    Json& list = context["request"][key];
    const Json& more = other["request"][key];
    // An empty list of ops or of types selects all of them.
    const bool all = (key == "ops" || key == "types") && (list.empty() || more.empty());
    add_absent(list, more);
    if (all) list.clear();
  }
}

}  // namespace

std::string write_benchmarks(BenchContext context, const std::string& timer_context,
                             std::vector<MeasuredBenchmark> benchmarks) {
  BenchFileText text;
  for (std::size_t i = 0; i < benchmarks.size(); ++i) {
    MeasuredBenchmark& benchmark = benchmarks[i];
    Json records = Json::parse(benchmark.timings);
    if (records.empty()) {
      Fields fields(records[0]);
      describe(fields, benchmark.record, context.measure);
    }
    for (Json& record : records) record["family_index"] = i;
    Fields first(records[0]);
    describe(first, benchmark.facts);
    for (const Json& record : records) text.add(record);
  }
  Json context_json = timer_context.empty() ? Json() : Json::parse(timer_context);
  Fields fields(context_json);
  describe(fields, context);
  return text.with_context(context_json);
}

BenchResults read_benchmarks(UserJson top) {
  BenchResults results;
  Fields context(top.at("context"));
  describe(context, results);
  struct Progress {
    std::size_t index = 0;  // In `results.benchmarks`.
    int last_run = 0;       // Runs count from 1, so this is 0 before the first record.
  };
  std::unordered_map<std::string, Progress> by_name;
  top.at("benchmarks").for_each_item([&](UserJson record) {
    if (is_aggregate(record)) return;
    const std::string name = record.at("name").string();
    Progress& progress = by_name.try_emplace(name, Progress{by_name.size()}).first->second;
    if (progress.last_run == 0) {
      results.benchmarks.push_back(start_benchmark(record, name));
    } else if (results.measure != Measure::timed) {
      record.fail(fmt::format("'{:.100}' is listed twice", name));
    }
    int run = std::max(progress.last_run, 1);
    Fields(record).optional(kRunKey, run, WholeNumber{run});
    add_record(record, results.measure, std::exchange(progress.last_run, run) != run,
               results.benchmarks[progress.index]);
  });
  // A kernel that failed in any run counts as failed.
  for (BenchmarkResult& benchmark : results.benchmarks) {
    if (!benchmark.error.empty()) benchmark.costs = benchmark.run_costs = {};
  }
  return results;
}

std::string join_benchmark_files(const std::vector<std::string>& texts) {
  Json context;
  BenchFileText joined;
  std::int64_t runs = 0;
  const auto add_file = [&](UserJson top) {
    join_contexts(context, editable_copy(top.at("context")));
    const bool timed = context["measure"] == measure_name(Measure::timed);
    const std::int64_t earlier_runs = runs;
    top.at("benchmarks").for_each_item([&](UserJson item) {
      // An aggregate covers one run, and a reader would take it to cover them all.
      if (is_aggregate(item)) return;
      Json record = editable_copy(item);
      if (timed) {
        const std::int64_t run = earlier_runs + record.value(kRunKey, 1);
        record[kRunKey] = run;
        runs = std::max(runs, run);
      }
      joined.add(record);
    });
  };
  for (const std::string& text : texts) parse_user_json(text, "a benchmark file", add_file).check();
  return joined.with_context(context);
}

}  // namespace ew
