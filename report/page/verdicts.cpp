#include "report/page/verdicts.hpp"

#include <fmt/format.h>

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

Severity worst_severity(const DeviceReport& report) {
  Severity worst = Severity::rounding;
  for (const Sweep& sweep : report.sweeps) {
    for (const Finding& finding : sweep.backend.findings) worst = std::min(worst, finding.severity);
  }
  return worst;
}

}  // namespace

Verdict verdict_of(const Sweep& sweep) {
  std::set<Outcome> outcomes;
  for (const RankedCell& cell : sweep.cells()) outcomes.insert(cell.outcome);
  const Counts counts = sweep.backend.counts();
  if (outcomes.contains(Outcome::failed)) return Verdict::failed;
  if (!sweep.run.complete || counts.skipped > 0) return Verdict::incomplete;
  if (outcomes.contains(Outcome::tolerated)) return Verdict::tolerated;
  if (outcomes.contains(Outcome::expected)) return Verdict::expected;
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
  for (const RankedCell& cell : sweep.cells()) ++counts[cell.outcome];
  return tally_text(counts, outcome_name);
}

std::string tally_devices(const std::vector<DeviceReport>& reports) {
  std::map<Verdict, int> counts;
  for (const DeviceReport& report : reports) ++counts[verdict_of(report)];
  return fmt::format("{} device(s), {}", reports.size(), tally_text(counts, verdict_name));
}

void sort_worst_first(std::vector<DeviceReport>& reports) {
  std::multimap<std::pair<Verdict, Severity>, DeviceReport> sorted;
  for (DeviceReport& report : reports) {
    const std::pair rank(verdict_of(report), worst_severity(report));
    sorted.emplace(rank, std::move(report));
  }
  reports.clear();
  for (auto& [rank, report] : sorted) reports.push_back(std::move(report));
}

}  // namespace ew::report
