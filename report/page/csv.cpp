#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/page/facts.hpp"
#include "report/page/formats.hpp"
#include "report/page/speed.hpp"
#include "report/page/verdicts.hpp"
#include "support/printable_text.hpp"

namespace ew::report {
namespace {

// Each measure has a column of its own, so that no sum or chart mixes two.
constexpr auto kColumns = std::to_array<std::string_view>(
    {"device",   "hardware",  "emulated",    "kind",         "run",      "scope",
     "backend",  "cell",      "workload",    "kernel",       "outcome",  "reason",
     "passed",   "failed",    "expected",    "unsupported",  "skipped",  "worst_error",
     "elements", "bytes",     "nanoseconds", "instructions", "cycles",   "peer",
     "ratio",    "ratio_low", "ratio_high",  "file",         "severity", "findings"});

class Record {
 public:
  // Spreadsheets run a field that starts with one of "=+-@", even in quotes or after blanks.
  Record& text(std::string_view column, std::string_view value) {
    const std::size_t first = value.find_first_not_of(" \t\r\n");
    const bool formula =
        first != value.npos && std::string_view("=+-@").find(value[first]) != value.npos;
    std::string& field = at(column) = formula ? "\"'" : "\"";
    for (const char byte : printable_text(value, "\t\r\n")) field.append(byte == '"' ? 2 : 1, byte);
    field += '"';
    return *this;
  }

  template <class Number>
  Record& number(std::string_view column, Number value) {
    at(column) = fmt::to_string(value);
    return *this;
  }

  std::string line() const { return fmt::format("{}\r\n", fmt::join(fields_, ",")); }

 private:
  std::string& at(std::string_view column) {
    return fields_.at(std::find(kColumns.begin(), kColumns.end(), column) - kColumns.begin());
  }

  std::array<std::string, kColumns.size()> fields_;
};

// "KEY (edge, failed)", followed by what else there is to say of the finding.
std::string finding_text(const BackendResult& backend, const RankedFinding& ranked) {
  std::string text = fmt::format("{} ({}, {})", backend.key(*ranked.finding),
                                 name(ranked->severity), outcome_name(ranked.outcome));
  for (const std::string& key : joined_keys(backend, *ranked.finding)) text += ", also " + key;
  return ranked->grown.empty() ? text : text + ", grown: " + ranked->grown;
}

void add_findings(const BackendResult& backend, const RankedCell& cell, Record& record) {
  std::vector<std::string> keys;
  std::vector<std::string> findings;
  for (const RankedFinding& ranked : cell.findings) {
    keys.push_back(backend.key(*ranked.finding));
    findings.push_back(finding_text(backend, ranked));
  }
  std::vector reasons = {fmt::to_string(fmt::join(keys, " ")), cell->less_checked,
                         cell->skipped_because};
  std::erase(reasons, "");
  record.text("reason",
              reasons.empty() ? cell->declined : fmt::to_string(fmt::join(reasons, "; ")));
  if (findings.empty()) return;
  record.text("severity", name(cell.findings[0]->severity));
  record.text("findings", fmt::to_string(fmt::join(findings, "; ")));
}

std::string sweep_lines(Record shared, const Sweep& sweep) {
  shared.text("kind", "conformance").text("run", sweep.name).text("scope", scope_line(sweep));
  shared.text("backend", sweep.backend.name).text("file", sweep.path);
  std::string lines;
  for (const RankedCell& ranked : sweep.cells()) {
    const CellResult& cell = *ranked.cell;
    const Counts& counts = cell.counts;
    Record record = shared;
    record.text("cell", cell.cell).text("kernel", fmt::to_string(fmt::join(cell.kernels, ", ")));
    record.text("outcome", outcome_name(ranked.outcome));
    add_findings(sweep.backend, ranked, record);
    record.number("passed", counts.passed).number("failed", counts.failed);
    record.number("expected", counts.expected).number("unsupported", counts.unsupported);
    record.number("skipped", counts.skipped);
    if (cell.worst || counts.passed + counts.failed + counts.expected > 0) {
      record.number("worst_error", cell.worst_error());
    }
    lines += record.line();
  }
  return lines;
}

const char* outcome_word(const BenchmarkResult& benchmark) {
  if (!benchmark.measured()) return benchmark.unsupported ? "unsupported" : "failed";
  if (benchmark.coarse) return "coarse";
  return benchmark.inexact ? "inexact" : "measured";
}

std::string bench_lines(Record shared, const BenchSet& set) {
  const Measure measure = set.results.measure;
  const char* const unit =
      std::array{"nanoseconds", "instructions", "cycles"}[static_cast<std::size_t>(measure)];
  shared.text("kind", measure_name(measure)).text("run", set.name);
  shared.text("scope", fmt::to_string(fmt::join(set.results.request.settings, " ")));
  shared.text("file", fmt::to_string(fmt::join(set.paths, ", ")));
  std::string lines;
  for (const PeerRating& rated : rate_against_peers(set.results)) {
    const BenchmarkResult& benchmark = *rated.benchmark;
    Record record = shared;
    record.text("backend", benchmark.backend).text("cell", benchmark.cell);
    record.text("workload", benchmark.workload).text("kernel", benchmark.kernel);
    record.text("outcome", outcome_word(benchmark)).text("reason", benchmark.error);
    record.number("elements", benchmark.elements).number("bytes", benchmark.bytes);
    if (benchmark.measured()) record.number(unit, rated.least);
    if (rated.peer != nullptr) {
      record.text("peer", rated.peer->backend).number("ratio", rated.ratio);
      record.number("ratio_low", rated.low).number("ratio_high", rated.high);
    }
    lines += record.line();
  }
  return lines;
}

}  // namespace

std::string csv_report(const std::vector<DeviceReport>& reports) {
  std::string text = fmt::format("{}\r\n", fmt::join(kColumns, ","));
  for (const DeviceReport& report : reports) {
    Record shared;
    shared.text("device", report.name).text("hardware", hardware_line(report.device));
    shared.number("emulated", report.device.emulated);
    for (const Sweep& sweep : report.sweeps) text += sweep_lines(shared, sweep);
    for (const BenchSet& set : report.benches) text += bench_lines(shared, set);
  }
  return text;
}

}  // namespace ew::report
