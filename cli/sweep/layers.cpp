#include "cli/sweep/layers.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "cli/sweep/lines.hpp"
#include "validation/results/layers.hpp"

namespace ew::cli {
namespace {

std::string layer_remark(const LayerResult& layer) {
  if (!layer.findings.empty()) {
    return fmt::format("{} (severity {})", fmt::join(layer.findings, ", "), name(layer.severity));
  }
  if (layer.counts.checked() == 0) return layer.declined;
  std::string error = fmt::format("worst error {:.3g}", layer.worst_error);
  if (layer.counts.unsupported == 0) return error;
  return fmt::format("{}; {} of {} cases declined: {}", error, layer.counts.unsupported,
                     layer.counts.total(), layer.declined);
}

}  // namespace

std::string format_layers(const BackendResult& result) {
  if (result.layers.empty()) return {};
  constexpr std::size_t kWidestName = 72;
  std::size_t name_width = 5;
  std::size_t cell_width = 4;
  std::map<std::string, int> verdicts;
  for (const LayerResult& layer : result.layers) {
    name_width = std::max(name_width, std::min(layer.name.size(), kWidestName));
    cell_width = std::max(cell_width, layer.cell.size());
    ++verdicts[layer.verdict];
  }
  std::string text =
      format_line("  {:{}}  {:{}}  verdict", "layer", name_width, "cell", cell_width);
  for (const LayerResult& layer : result.layers) {
    text += format_line("  {:{}}  {:{}}  {:11}  {}", layer.name, name_width, layer.cell, cell_width,
                        layer.verdict == "failed" ? "FAIL" : layer.verdict, layer_remark(layer));
  }
  std::vector<std::string> counts;
  counts.reserve(verdicts.size());
  for (const auto& [verdict, count] : verdicts)
    counts.push_back(fmt::format("{} {}", count, verdict));
  return text + format_line("Layers: {}", fmt::join(counts, ", ")) + '\n';
}

std::string format_coverage(const ModelCoverage& model) {
  std::string text;
  for (const std::string& line : coverage_lines(model)) text += format_line("{}", line);
  return text;
}

}  // namespace ew::cli
