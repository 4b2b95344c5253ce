#include "bench/file.hpp"

#include <utility>

#include "support/lists.hpp"
#include "validation/results/json.hpp"

namespace ew::bench {
namespace {

Json describe_cores() {
  Json cores = Json::array();
  for (const Core& core : allowed_cores()) {
    cores.push_back({{"cpu", core.cpu},
                     {"governor", core.governor.empty() ? Json() : Json(core.governor)},
                     {"khz", core.khz == 0 ? Json() : Json(core.khz)}});
  }
  return cores;
}

Json context_of(const Header& header, const std::vector<Contender>& contenders) {
  Json json = {{"format", "ewcheck-bench"}, {"version", 1}};
  const Json run = Json::parse(write_results(header.run));
  for (const char* key : {"ewcheck_version", "compiler", "device"}) json[key] = run[key];
  json["measure"] = measure_name(header.measure);
  const Request& request = header.run.request;
  json["request"] = {{"ops", request.ops},
                     {"types", request.types},
                     {"workloads", header.workloads},
                     {"own_cases", request.own_cases},
                     {"settings", request.settings},
                     {"threads", header.threads}};
  if (header.measure == Measure::timed) {
    json["request"]["repetitions"] = header.repetitions;
    json["request"]["min_time"] = header.min_time;
    json["started"] = run["started"];
    json["cores"] = describe_cores();
    json["warnings"] = header.warnings;
  } else {
    json["device"]["cores"] = 1;
    json["device"]["caches"] = Json::array();
    json["device"]["emulated"] = true;
  }
  if (header.measure == Measure::modelled) {
    json["model"] = header.model;
    json["modeller"] = header.modeller;
  }
  for (const Contender& contender : contenders) {
    const BackendInfo info = contender.backend->info();
    json["backends"].push_back({{"name", contender.name},
                                {"peer", contender.origin != Origin::builtin},
                                {"version", info.version},
                                {"vector_bytes", info.vector_bytes},
                                {"features", info.features},
                                {"device", info.device}});
  }
  return json;
}

Json facts_of(const Group& group, const Subject& subject) {
  const Problem& problem = group.benchmark.problem;
  Json facts = {{"backend", subject.backend},           {"cell", name(problem.cell)},
                {"workload", group.benchmark.workload}, {"label", subject.kernel},
                {"elements", problem.all().end},        {"bytes", group.bytes}};
  facts["shapes"].push_back(problem.a.shape);
  if (!problem.unary()) facts["shapes"].push_back(problem.b.shape);
  const auto add_quantization = [&](const char* role, const TensorInfo& tensor) {
    if (!is_quantized(tensor.type)) return;
    facts["quantization"][role] = {tensor.quantization.scale, tensor.quantization.zero_point};
  };
  add_quantization("a", problem.a);
  if (!problem.unary()) add_quantization("b", problem.b);
  add_quantization("out", problem.out);
  if (is_quantized(problem.out.type)) facts["rounding"] = name(problem.rounding);
  if (!subject.inexact.empty())
    facts.update({{"inexact", subject.inexact}, {"coarse", subject.coarse}});
  if (subject.configure_ns > 0) facts["configure_ns"] = subject.configure_ns;
  return facts;
}

// The one record of a subject that Google Benchmark has not run.
Json untimed_record(const Subject& subject, Measure measure) {
  Json record = {{"name", subject.name}, {"run_name", subject.name}, {"run_type", "iteration"}};
  if (!subject.status) {
    record["error_occurred"] = true;
    record["error_message"] = subject.status.reason();
    record["unsupported"] = subject.status.code() == Code::unsupported;
    return record;
  }
  record["iterations"] = 1;
  record["instructions"] = subject.instructions;
  if (measure == Measure::modelled) {
    record["cycles"] = static_cast<std::int64_t>(subject.cost);
    record["unmodelled"] = subject.unmodelled;
  }
  return record;
}

// A line for each record, of which a timed file has tens of thousands.
std::string text_of(const Json& file) {
  std::string text = "{\"context\": " + json_text(file["context"]) + ",\"benchmarks\": [";
  const char* separator = "\n";
  for (const Json& record : file["benchmarks"]) {
    text += std::exchange(separator, ",\n") +
            record.dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return text + "\n]}\n";
}

void join_contexts(Json& context, Json other) {
  add_absent(context["backends"], other["backends"]);
  if (context.contains("warnings")) add_absent(context["warnings"], other["warnings"]);
  for (const std::string key : {"ops", "types", "workloads", "own_cases"}) {
    Json& list = context["request"][key];
    const Json& more = other["request"][key];
    const bool all = (key == "ops" || key == "types") && (list.empty() || more.empty());
    add_absent(list, more);
    if (all) list.clear();
  }
}

}  // namespace

std::string file_text(const Header& header, const std::vector<Contender>& contenders,
                      const std::vector<Group>& groups) {
  Json file = {{"context", Json::object()}, {"benchmarks", Json::array()}};
  int family = 0;
  for (const Group& group : groups) {
    if (!group.timer_context.empty()) file["context"] = Json::parse(group.timer_context);
    for (const Subject& subject : group.subjects) {
      Json facts = facts_of(group, subject);
      const auto add = [&](Json record) {
        record["family_index"] = family;
        record.update(std::exchange(facts, Json::object()));
        file["benchmarks"].push_back(std::move(record));
      };
      if (!subject.status || header.measure != Measure::timed) {
        add(untimed_record(subject, header.measure));
      }
      for (Json& record : Json::parse(subject.timings)) add(std::move(record));
      ++family;
    }
  }
  file["context"].update(context_of(header, contenders));
  return text_of(file);
}

std::string joined_text(const std::vector<std::string>& texts) {
  Json joined = {{"context", nullptr}, {"benchmarks", Json::array()}};
  Json& context = joined["context"];
  std::int64_t runs = 0;
  for (const std::string& text : texts) {
    Json file = Json::parse(text, nullptr, true, true);
    if (context.is_null()) context = file["context"];
    join_contexts(context, file["context"]);
    const std::int64_t earlier = runs;
    for (Json& record : file["benchmarks"]) {
      // An aggregate is of one run, and would pass for that of all.
      if (record.value("run_type", "") == "aggregate") continue;
      if (context["measure"] == "timed") {
        record["run"] = earlier + record.value("run", 1);
        runs = std::max(runs, record["run"].get<std::int64_t>());
      }
      joined["benchmarks"].push_back(std::move(record));
    }
  }
  return text_of(joined);
}

}  // namespace ew::bench
