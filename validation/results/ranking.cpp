#include "validation/results/ranking.hpp"

#include <fmt/format.h>

#include <tuple>
#include "support/lists.hpp"

namespace ew {
namespace {

Outcome outcome_of(const Finding& finding, const Request& request) {
  if (finding.expected) return Outcome::expected;
  return fails_on(request.fail_on, finding.severity) ? Outcome::failed : Outcome::tolerated;
}

Outcome outcome_of(const CellResult& cell, const std::vector<RankedFinding>& findings) {
  const Counts& counts = cell.counts;
  const auto has = [&](Outcome outcome) {
    return std::ranges::count(findings, outcome, &RankedFinding::outcome) > 0;
  };
  // The cases of a tolerated finding count as failed, so that nobody takes them for passed.
  const bool unexplained = counts.failed > 0 && !has(Outcome::tolerated);
  if (has(Outcome::failed) || unexplained || !cell.less_checked.empty()) return Outcome::failed;
  if (counts.skipped > 0 || counts.total() == 0) return Outcome::skipped;
  if (has(Outcome::tolerated)) return Outcome::tolerated;
  if (has(Outcome::expected) || counts.expected > 0) return Outcome::expected;
  if (counts.passed == 0) return Outcome::unsupported;
  return counts.unsupported > 0 ? Outcome::partial : Outcome::passed;
}

bool is_worse(const RankedFinding& x, const RankedFinding& y) {
  return std::tie(x->severity, x.outcome) < std::tie(y->severity, y.outcome);
}

}  // namespace

std::vector<RankedFinding> rank_findings(const BackendResult& backend, const Request& request) {
  std::vector<RankedFinding> ranked;
  ranked.reserve(backend.findings.size());
  for (const Finding& finding : backend.findings) {
    ranked.push_back({&finding, outcome_of(finding, request)});
  }
  sort_stably(ranked, is_worse);
  return ranked;
}

std::vector<RankedCell> rank_cells(const BackendResult& backend, const Request& request) {
  std::map<std::string_view, std::vector<RankedFinding>> by_cell;
  for (const RankedFinding& finding : rank_findings(backend, request)) {
    by_cell[finding->cell].push_back(finding);
  }
  std::vector<RankedCell> ranked;
  for (const CellResult& cell : backend.cells) {
    const std::vector<RankedFinding>& findings = by_cell[cell.cell];
    ranked.push_back({&cell, outcome_of(cell, findings), findings});
  }
  sort_stably(ranked, [](const RankedCell& x, const RankedCell& y) {
    return !x.findings.empty() && (y.findings.empty() || is_worse(x.findings[0], y.findings[0]));
  });
  return ranked;
}

std::string tally_severities(std::span<const RankedFinding> findings) {
  std::map<Severity, std::size_t> counts;
  for (const RankedFinding& finding : findings) ++counts[finding->severity];
  std::string text;
  for (const auto& [severity, count] : counts) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, name(severity));
  }
  return text;
}

std::vector<std::string> joined_keys(const BackendResult& backend, const Finding& finding) {
  std::vector<std::string> keys = finding.joined;
  for (std::string& key : keys) key = backend.key(finding.cell, key);
  return keys;
}

std::string skipped_text(const CellResult& cell) {
  return fmt::format("{} case(s) were not run{}{}", cell.counts.skipped,
                     cell.skipped_because.empty() ? "" : ": ", cell.skipped_because);
}

std::string unoffered_text(const std::vector<std::string>& reasons) {
  constexpr std::size_t kMostShownApart = 4;
  if (reasons.size() <= kMostShownApart) return "";
  std::map<std::string_view, std::size_t> counts;
  for (const std::string& reason : reasons) ++counts[reason];
  const auto [commonest, count] =
      *std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; });
  return fmt::format("{} cells are not offered{}: {}", reasons.size(),
                     counts.size() > 1 ? fmt::format(", {} of them for this reason", count) : "",
                     commonest);
}

std::string fold_unoffered(std::vector<RankedCell>& cells) {
  const auto is_unoffered = [](const RankedCell& cell) {
    return cell.outcome == Outcome::unsupported;
  };
  std::vector<std::string> reasons;
  for (const RankedCell& cell : cells) {
    if (is_unoffered(cell)) reasons.push_back(cell->declined);
  }
  std::string text = unoffered_text(reasons);
  if (!text.empty()) std::erase_if(cells, is_unoffered);
  return text;
}

std::string vectors_text(const std::string& backend, std::size_t vector_bytes) {
  // Results record 16 bytes for a back end that declares no width. Our Arm kernels always do.
  const bool declared =
      vector_bytes != 16 || backend == "neon" || backend == "sve" || backend == "sve2";
  return vector_bytes > 0 && declared ? fmt::format("{}-bit vectors", 8 * vector_bytes) : "";
}

}  // namespace ew
