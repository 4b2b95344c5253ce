#include "cli/sweep/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/sweep/findings.hpp"
#include "cli/sweep/layers.hpp"
#include "cli/sweep/lines.hpp"
#include "cli/sweep/matrix.hpp"

namespace ew::cli {
namespace {

MatrixEntry matrix_entry(const RankedCell& cell) {
  const std::string kernels = fmt::to_string(fmt::join(cell->kernels, ", "));
  const double error = cell->worst_error();
  const std::string large_error = error > 0 ? fmt::format(" {:.3g}", error) : "";
  const std::string small_error = error > 0 ? fmt::format("{:.2f}", error) : "0";
  switch (cell.outcome) {
    case Outcome::failed: return {"FAIL" + large_error, kernels};
    case Outcome::skipped: return {"skipped", kernels};
    case Outcome::tolerated: return {"tolerated" + large_error, kernels};
    case Outcome::expected: return {"known", kernels};
    case Outcome::unsupported: return {"n/a", "unsupported: " + cell->declined};
    case Outcome::partial: return {small_error + "*", kernels};
    case Outcome::passed: break;
  }
  return {small_error, kernels};
}

std::string format_cells(std::vector<RankedCell> cells, bool with_kernels) {
  const std::string unoffered = fold_unoffered(cells);
  std::map<std::string, MatrixEntry> entries;
  for (const RankedCell& cell : cells) {
    MatrixEntry& entry = entries[cell->cell] = matrix_entry(cell);
    if (!with_kernels) entry.note.clear();
  }
  std::string text = unoffered.empty() ? "" : format_line("{}", unoffered);
  if (entries.empty()) return text;
  return text + fmt::format("Worst error (ULP for floats, otherwise steps){}:\n\n{}",
                            with_kernels ? " and kernel" : "", format_matrix(entries));
}

std::string format_worst(const std::vector<CellResult>& cells) {
  std::string text;
  for (const CellResult& cell : cells) {
    if (!cell.worst) continue;
    text += format_line("  worst of {}: {}", cell.cell, format_example(cell.worst->example));
  }
  return text.empty() ? text : text + '\n';
}

// Gives a line to each `reason` that some cells have, after the `heading`.
std::string format_reasons(const char* heading, const std::vector<CellResult>& cells,
                           std::string CellResult::* reason, bool all) {
  constexpr std::size_t kMostLines = 8;
  std::map<std::string, std::vector<std::string>> by_reason;
  for (const CellResult& cell : cells) {
    if (!(cell.*reason).empty()) by_reason[cell.*reason].push_back(cell.cell);
  }
  std::string text;
  std::size_t lines = 0;
  std::vector<std::string> rest;
  for (const auto& [why, names] : by_reason) {
    if (all || ++lines <= kMostLines) {
      text += format_line("{} in {}: {}", heading, list_cells(names), why);
    } else {
      rest.insert(rest.end(), names.begin(), names.end());
    }
  }
  return rest.empty() ? text : text + format_line("{} also in {}", heading, list_cells(rest));
}

}  // namespace

std::string format_summary(const BackendResult& result, const Request& request, bool all_findings) {
  std::string text = format_line(
      "{}; contract {}{}",
      backend_heading(result.name, result.vector_bytes, result.features, result.device),
      request.contract, request.oracle == "reference" ? "" : ", against " + request.oracle);
  text += format_layers(result);
  text += format_cells(rank_cells(result, request),
                       all_findings || !has_many_findings(result, request));
  if (request.suite == "case" || request.suite == "exhaustive") text += format_worst(result.cells);
  text += format_findings(result, request, all_findings);
  text +=
      format_reasons("FAIL less checked", result.cells, &CellResult::less_checked, all_findings);
  text += format_reasons("SKIPPED cases", result.cells, &CellResult::skipped_because, all_findings);
  const Counts counts = result.counts();
  return text + format_line(
                    "{}: {} passed, {} failed, {} expected, {} unsupported, {} skipped in {:.1f} s",
                    result.name, counts.passed, counts.failed, counts.expected, counts.unsupported,
                    counts.skipped, result.seconds);
}

}  // namespace ew::cli
