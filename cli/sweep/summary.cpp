#include "cli/sweep/summary.hpp"

#include <fmt/format.h>

#include "cli/sweep/matrix.hpp"

namespace ew::cli {
namespace {

constexpr std::size_t kFindingsInFull = 12;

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

std::string format_example(const Example& example) {
  return fmt::format("a = {}{}{}: expected {}, got {}, error {:.4g}", example.a,
                     example.b.empty() ? "" : ", b = ", example.b, example.expected, example.got,
                     example.error);
}

std::string format_findings(const BackendResult& result) {
  std::string text;
  for (std::size_t i = 0; i < result.findings.size(); ++i) {
    const Finding& finding = result.findings[i];
    if (i == kFindingsInFull) {
      return text + fmt::format(
                        "... and {} more findings. --op and --type narrow a run, and "
                        "--json keeps them all.\n\n",
                        result.findings.size() - i);
    }
    text += fmt::format("FAIL {} in {} case{}\n  {}\n", result.key(finding), finding.cases,
                        finding.cases == 1 ? "" : "s, of which the first:", finding.detail);
    for (const Example& example : finding.examples) {
      text += fmt::format("  [{}] {}\n", example.index, format_example(example));
    }
    text += fmt::format("  replay: {}\n\n", finding.replay);
  }
  return text;
}

}  // namespace

std::string format_summary(BackendResult result, bool with_worst) {
  std::erase_if(result.findings, [](const Finding& finding) { return finding.expected; });
  std::map<std::string, MatrixEntry> entries;
  std::string worst;
  for (const CellResult& cell : result.cells) {
    entries[cell.cell] = matrix_entry(cell);
    if (with_worst && cell.worst) {
      worst += fmt::format("  worst of {}: {}\n", cell.cell, format_example(cell.worst->example));
    }
  }
  const Counts counts = result.counts();
  return fmt::format(
      "{}\nWorst error (ULP for floats, otherwise steps) and kernel:\n\n{}{}{}{}"
      "{}: {} passed, {} failed, {} expected, {} unsupported, {} skipped in {:.1f} s\n",
      backend_heading(result.name, result.vector_bytes, result.features, result.device),
      format_matrix(entries), worst, worst.empty() ? "" : "\n", format_findings(result),
      result.name, counts.passed, counts.failed, counts.expected, counts.unsupported,
      counts.skipped, result.seconds);
}

}  // namespace ew::cli
