#include <fmt/format.h>
#include <fmt/ranges.h>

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

std::string peer_speed_table(const std::vector<DeviceReport>& reports) {
  constexpr std::array kUnits = {"GB/s", "bytes per instruction", "bytes per cycle"};
  std::vector<TableRow> rows;
  for (const DeviceReport& report : reports) {
    for (const BenchSet& set : report.benches) {
      const char* const unit = kUnits[static_cast<std::size_t>(set.results.measure)];
      for (const PeerSpeed& speed : peer_speeds(set.results)) {
        rows.push_back({report.name, speed.backend, set.name, std::to_string(speed.count),
                        fmt::format("{:.3g} {}", speed.rate, unit),
                        speed.ratio > 0 ? fmt::format("{:.2f}", speed.ratio) : ""});
      }
    }
  }
  return table_of(
      {"Device", "Back end", "Measure", "Benchmarks", "Speed", "Over the fastest other back end"},
      rows);
}

std::string overview_section(const std::vector<DeviceReport>& reports) {
  std::vector<TableRow> rows;
  for (const DeviceReport& report : reports) {
    for (const Sweep& sweep : report.sweeps) {
      rows.push_back({report.name, sweep.name, verdict_word(verdict_of(sweep)), tally_cells(sweep),
                      scope_line(sweep), tally_severities(sweep.findings())});
    }
    if (report.sweeps.empty()) rows.push_back({report.name, "", "not swept", "", "", ""});
    for (const BenchSet& set : report.benches) {
      const std::size_t wrong = wrong_kernels(set.results).size();
      if (wrong == 0) continue;
      rows.push_back(
          {report.name, "benchmarks", "FAILED", fmt::format("{} wrong", wrong), set.name, ""});
    }
  }
  return fmt::format(
      "# ewcheck report\n\n{}.\n\n{}{}", tally_devices(reports),
      table_of({"Device", "Back end", "Verdict", "Cells", "Scope", "Findings"}, rows),
      peer_speed_table(reports));
}

std::string outcome_text(const RankedFinding& ranked) {
  if (ranked.outcome == Outcome::expected) return "expected " + ranked->note;
  const std::string word = ranked.outcome == Outcome::failed
                               ? "FAILED"
                               : "tolerated: below --fail-on, so it does not fail";
  return ranked->grown.empty() ? word : word + "; known, but it has grown: " + ranked->grown;
}

std::string findings_table(const Sweep& sweep) {
  std::vector<TableRow> rows;
  for (const RankedFinding& ranked : sweep.findings()) {
    const Finding& finding = *ranked.finding;
    const Example first = finding.examples.empty() ? Example() : finding.examples[0];
    std::string keys = sweep.backend.key(finding);
    for (const std::string& key : joined_keys(sweep.backend, finding)) keys += ", also " + key;
    rows.push_back({keys, std::string(name(finding.severity)), outcome_text(ranked),
                    std::to_string(finding.cases),
                    fmt::to_string(fmt::join(finding.diagnosis, "; ")),
                    first.a + (first.b.empty() ? "" : ", ") + first.b, first.got, first.expected,
                    finding.replay});
  }
  return table_of({"Finding", "Severity", "Outcome", "Cases", "Diagnosis", "Inputs", "Got",
                   "Expected", "Replay"},
                  rows);
}

std::string sweep_section(const Sweep& sweep) {
  std::vector<TableRow> shortfalls;
  for (const auto& [cell, how] : shortfalls_of(sweep)) shortfalls.push_back({cell, how});
  std::vector<RankedCell> cells = sweep.cells();
  const std::string unoffered = fold_unoffered(cells);
  std::vector<TableRow> errors;
  for (const RankedCell& cell : cells) {
    if (!cell->worst || (cell->positive.empty() && cell->negative.empty())) continue;
    errors.push_back({cell->cell, outcome_name(cell.outcome),
                      fmt::format("{:.3g}", cell->worst_error()), cell->worst->example.a});
  }
  std::vector<std::string> notes;
  if (!sweep.run.complete) notes.emplace_back("The run was interrupted, so it is incomplete.");
  if (!unoffered.empty()) notes.push_back(unoffered);
  return fmt::format("### Conformance of {}: {}\n\n{}{}{}{}", markdown_text(sweep.name),
                     verdict_word(verdict_of(sweep)), list_of(facts_of(sweep), notes),
                     findings_table(sweep), table_of({"Cell", "Not fully checked"}, shortfalls),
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
