#include <fmt/format.h>

#include "report/markdown_text.hpp"
#include "report/page/facts.hpp"
#include "report/page/formats.hpp"
#include "report/page/speed.hpp"
#include "report/page/verdicts.hpp"

namespace ew::report {
namespace {

using TableRow = std::vector<std::string>;

// Every cell is literal text. A table with no rows is left out.
std::string table_of(const TableRow& headings, const std::vector<TableRow>& rows) {
  if (rows.empty()) return "";
  std::string text = fmt::format("| {} |\n|{}|\n", fmt::join(headings, " | "),
                                 fmt::join(TableRow(headings.size(), "---"), "|"));
  for (const TableRow& row : rows) {
    for (const std::string& cell : row) text += "| " + markdown_text(cell) + " ";
    text += "|\n";
  }
  return text + "\n";
}

// Each line starts with words of ours, so that a user's text cannot start a block.
std::string list_of(const Facts& facts, const std::vector<std::string>& notes) {
  std::string text;
  for (const std::string& note : notes) text += "- **Note:** " + markdown_text(note) + "\n";
  for (const auto& [name, value] : facts) {
    text += fmt::format("- {}: {}\n", name, markdown_text(value));
  }
  return text + "\n";
}

std::string verdict_word(Verdict verdict) {
  return verdict == Verdict::failed ? "FAILED" : verdict_name(verdict);
}

std::string overview_section(const std::vector<DeviceReport>& reports) {
  std::vector<TableRow> rows;
  for (const DeviceReport& report : reports) {
    for (const Sweep& sweep : report.sweeps) {
      rows.push_back({report.name, sweep.name, verdict_word(verdict_of(sweep)), tally_cells(sweep),
                      scope_line(sweep)});
    }
    if (report.sweeps.empty()) rows.push_back({report.name, "", "not swept", "", ""});
    for (const BenchSet& set : report.benches) {
      const std::size_t wrong = wrong_kernels(set.results).size();
      if (wrong == 0) continue;
      rows.push_back(
          {report.name, "benchmarks", "FAILED", fmt::format("{} wrong", wrong), set.name});
    }
  }
  return fmt::format("# ewcheck report\n\n{}.\n\n{}", tally_devices(reports),
                     table_of({"Device", "Back end", "Verdict", "Cells", "Scope"}, rows));
}

std::string sweep_section(const Sweep& sweep) {
  std::vector<TableRow> findings;
  findings.reserve(sweep.backend.findings.size());
  for (const Finding& finding : sweep.backend.findings) {
    findings.push_back({sweep.backend.key(finding),
                        finding.expected ? "expected " + finding.note : "FAILED",
                        std::to_string(finding.cases),
                        fmt::to_string(fmt::join(finding.diagnosis, "; ")), finding.replay});
  }
  std::vector<TableRow> errors;
  for (const CellResult& cell : sweep.backend.cells) {
    if (!cell.worst || (cell.positive.empty() && cell.negative.empty())) continue;
    errors.push_back({cell.cell, outcome_name(outcome_of(cell)),
                      fmt::format("{:.3g}", cell.worst_error()), cell.worst->example.a});
  }
  std::vector<std::string> notes;
  if (!sweep.run.complete) notes.emplace_back("The run was interrupted, so it is incomplete.");
  return fmt::format("### Conformance of {}: {}\n\n{}{}{}", markdown_text(sweep.name),
                     verdict_word(verdict_of(sweep)), list_of(facts_of(sweep), notes),
                     table_of({"Finding", "Outcome", "Cases", "Diagnosis", "Replay"}, findings),
                     table_of({"Approximate cell", "Outcome", "Worst error, ULP", "At a"}, errors));
}

std::string bench_section(const BenchSet& set) {
  const std::string measure = measure_name(set.results.measure);
  const auto ratio_text = [](const PeerRating& rated) {
    const std::string spread =
        rated.low < rated.high ? fmt::format(" ({:.2f} to {:.2f})", rated.low, rated.high) : "";
    return fmt::format("{:.2f}{} in {}", rated.ratio, spread, rated.benchmark->cell);
  };
  std::vector<TableRow> ratios;
  for (const RatingSummary& row : summarise_ratings(rate_against_peers(set.results), true)) {
    ratios.push_back({row.backend, row.workload, std::to_string(row.count),
                      std::to_string(row.slower), fmt::format("{:.2f}", row.mean),
                      ratio_text(row.lowest), ratio_text(row.highest)});
  }
  std::vector<TableRow> failures;
  for (const BenchmarkResult* wrong : wrong_kernels(set.results)) {
    failures.push_back({wrong->name, wrong->error});
  }
  const TableRow headings = {
      "Back end", "Workload", "Cells", "Slower", "Over the fastest peer, " + measure,
      "Lowest",   "Highest"};
  return fmt::format(
      "### Speed, {}\n\n{}{}{}", markdown_text(set.name), list_of(facts_of(set), warnings_of(set)),
      ratios.empty() ? "No kernel was measured beside a peer.\n\n" : table_of(headings, ratios),
      table_of({"Failed benchmark", "Cause"}, failures));
}

}  // namespace

std::string markdown_report(const std::vector<DeviceReport>& reports) {
  std::string text = overview_section(reports);
  for (const DeviceReport& report : reports) {
    text +=
        fmt::format("## {}: {}\n\n{}", markdown_text(report.name), verdict_word(verdict_of(report)),
                    list_of(facts_of(report.device), report.notes));
    for (const Sweep& sweep : report.sweeps) text += sweep_section(sweep);
    for (const BenchSet& set : report.benches) text += bench_section(set);
  }
  text.pop_back();
  return text;
}

}  // namespace ew::report
