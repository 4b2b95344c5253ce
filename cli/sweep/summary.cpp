#include "cli/sweep/summary.hpp"

#include <fmt/format.h>

#include "cli/sweep/findings.hpp"
#include "cli/sweep/matrix.hpp"

namespace ew::cli {
namespace {

MatrixEntry matrix_entry(const CellResult& cell) {
  const Counts& counts = cell.counts;
  const std::string kernels = fmt::to_string(fmt::join(cell.kernels, ", "));
  const double error = cell.worst_error();
  if (counts.failed > 0) return {error > 0 ? fmt::format("FAIL {:.3g}", error) : "FAIL", kernels};
  if (counts.expected > 0) return {"known", kernels};
  if (counts.skipped > 0) return {"skipped", kernels};
  if (counts.passed == 0) return {"n/a", "unsupported: " + cell.declined};
  return {(error > 0 ? fmt::format("{:.2f}", error) : "0") + (counts.unsupported > 0 ? "*" : ""),
          kernels};
}

// Rows and columns in which everything is unsupported are left out, unless they all are.
std::string format_cells(const std::vector<CellResult>& cells, bool with_kernels) {
  const auto row_of = [](const CellResult& cell) {
    return cell.cell.substr(0, cell.cell.find('/'));
  };
  const auto column_of = [](const CellResult& cell) {
    return cell.cell.substr(cell.cell.find('/'));
  };
  std::set<std::string> used;
  for (const CellResult& cell : cells) {
    if (cell.counts.unsupported < cell.counts.total()) used.insert({row_of(cell), column_of(cell)});
  }
  std::map<std::string, MatrixEntry> entries;
  for (const CellResult& cell : cells) {
    if (!used.empty() && !(used.contains(row_of(cell)) && used.contains(column_of(cell)))) continue;
    MatrixEntry& entry = entries[cell.cell] = matrix_entry(cell);
    if (!with_kernels) entry.note.clear();
  }
  const std::size_t hidden = cells.size() - entries.size();
  return fmt::format("Worst error (ULP for floats, otherwise steps){}{}:\n\n{}",
                     with_kernels ? " and kernel" : "",
                     hidden > 0 ? fmt::format(", without {} unsupported cell(s)", hidden) : "",
                     format_matrix(entries));
}

std::string format_worst(const std::vector<CellResult>& cells) {
  std::string text;
  for (const CellResult& cell : cells) {
    if (!cell.worst) continue;
    text += fmt::format("  worst of {}: {}\n", cell.cell, format_example(cell.worst->example));
  }
  return text.empty() ? text : text + '\n';
}

}  // namespace

std::string format_summary(BackendResult result, const Request& request, bool all_findings) {
  std::erase_if(result.findings, [](const Finding& finding) { return finding.expected; });
  const bool with_worst = request.suite == "case" || request.suite == "exhaustive";
  const Counts counts = result.counts();
  return fmt::format(
      "{}; contract {}{}\n{}{}{}"
      "{}: {} passed, {} failed, {} expected, {} unsupported, {} skipped in {:.1f} s\n",
      backend_heading(result.name, result.vector_bytes, result.features, result.device),
      request.contract, request.oracle == "reference" ? "" : ", against " + request.oracle,
      format_cells(result.cells, all_findings || !has_many_findings(result)),
      with_worst ? format_worst(result.cells) : "", format_findings(result, all_findings),
      result.name, counts.passed, counts.failed, counts.expected, counts.unsupported,
      counts.skipped, result.seconds);
}

}  // namespace ew::cli
