#include "report/page/verdicts.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/page/speed.hpp"

namespace ew::report {
namespace {

template <class Word>
std::string tally_text(const std::map<Word, int>& counts, const char* (*name_of)(Word)) {
  std::string text;
  for (const auto& [word, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name_of(word));
  }
  return text.empty() ? "none" : text;
}

}  // namespace

Outcome outcome_of(const CellResult& cell) {
  const Counts& counts = cell.counts;
  if (counts.failed > 0) return Outcome::failed;
  if (counts.expected > 0) return Outcome::expected;
  if (counts.skipped > 0 || counts.total() == 0) return Outcome::skipped;
  if (counts.passed == 0) return Outcome::unsupported;
  return counts.unsupported > 0 ? Outcome::partial : Outcome::passed;
}

Verdict verdict_of(const Sweep& sweep) {
  const Counts counts = sweep.backend.counts();
  const std::vector<Finding>& findings = sweep.backend.findings;
  const auto is_new = [](const Finding& finding) { return !finding.expected; };
  if (counts.failed > 0 || std::any_of(findings.begin(), findings.end(), is_new)) {
    return Verdict::failed;
  }
  if (!sweep.run.complete || counts.skipped > 0) return Verdict::incomplete;
  if (counts.expected > 0) return Verdict::expected;
  return counts.passed > 0 ? Verdict::passed : Verdict::unchecked;
}

Verdict verdict_of(const DeviceReport& report) {
  for (const BenchSet& set : report.benches) {
    for (const BenchmarkResult* wrong : wrong_kernels(set.results)) {
      if (!is_peer(set.results, wrong->backend)) return Verdict::failed;
    }
  }
  Verdict worst = report.sweeps.empty() ? Verdict::unchecked : Verdict::passed;
  for (const Sweep& sweep : report.sweeps) worst = std::min(worst, verdict_of(sweep));
  return worst;
}

std::string tally_cells(const Sweep& sweep) {
  std::map<Outcome, int> counts;
  for (const CellResult& cell : sweep.backend.cells) ++counts[outcome_of(cell)];
  return tally_text(counts, outcome_name);
}

std::string tally_devices(const std::vector<DeviceReport>& reports) {
  std::map<Verdict, int> counts;
  for (const DeviceReport& report : reports) ++counts[verdict_of(report)];
  return fmt::format("{} device(s), {}", reports.size(), tally_text(counts, verdict_name));
}

void sort_worst_first(std::vector<DeviceReport>& reports) {
  std::multimap<Verdict, DeviceReport> sorted;
  for (DeviceReport& report : reports) {
    const Verdict verdict = verdict_of(report);
    sorted.emplace(verdict, std::move(report));
  }
  reports.clear();
  for (auto& [verdict, report] : sorted) reports.push_back(std::move(report));
}

}  // namespace ew::report
