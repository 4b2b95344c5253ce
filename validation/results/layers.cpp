#include "validation/results/layers.hpp"

#include <fmt/format.h>

#include "validation/results/ranking.hpp"

namespace ew {
namespace {

void add_layer_part(LayerResult& whole, const LayerResult& more) {
  whole.counts += more.counts;
  whole.worst_error = std::max(whole.worst_error, more.worst_error);
  whole.declined = std::max(whole.declined, more.declined);
  whole.findings.insert(more.findings.begin(), more.findings.end());
  whole.severity = std::min(whole.severity, more.severity);
}

// A failure that was joined to another finding may have lost its label. The layer is then held to
// every finding of its cell.
std::vector<const Finding*> findings_shown_by(const LayerResult& layer,
                                              const BackendResult& backend) {
  std::vector<const Finding*> of_cell, matching;
  std::set<std::string> unmatched = layer.findings;
  for (const Finding& finding : backend.findings) {
    if (finding.cell != layer.cell) continue;
    of_cell.push_back(&finding);
    bool matches = false;
    for (const std::string& label : finding.labels()) {
      matches |= layer.findings.contains(label);
      unmatched.erase(label);
    }
    if (matches) matching.push_back(&finding);
  }
  return unmatched.empty() ? matching : of_cell;
}

Outcome outcome_of_layer(const LayerResult& layer, bool all_known, const Request& request) {
  const Counts& counts = layer.counts;
  const bool has_failures = counts.failed > 0 || !layer.findings.empty();
  if (has_failures && !all_known && fails_on(request.fail_on, layer.severity))
    return Outcome::failed;
  if (counts.skipped > 0) return Outcome::skipped;
  if (has_failures) return all_known ? Outcome::expected : Outcome::tolerated;
  if (counts.passed == 0) return Outcome::unsupported;
  return counts.unsupported > 0 ? Outcome::partial : Outcome::passed;
}

}  // namespace

void judge_layers(const Request& request, BackendResult& backend) {
  std::map<std::pair<std::int64_t, std::string>, LayerResult> in_order;
  for (const LayerResult& layer : backend.layers) {
    const auto [place, fresh] = in_order.try_emplace({layer.position, layer.cell}, layer);
    if (!fresh) add_layer_part(place->second, layer);
  }
  backend.layers.clear();
  for (auto& [key, layer] : in_order) {
    const std::vector<const Finding*> findings = findings_shown_by(layer, backend);
    layer.findings.clear();
    for (const Finding* finding : findings) layer.findings.insert(finding->label());
    const bool all_known = !findings.empty() && std::ranges::all_of(findings, &Finding::expected);
    layer.verdict = outcome_name(outcome_of_layer(layer, all_known, request));
    backend.layers.push_back(std::move(layer));
  }
}

std::vector<std::string> coverage_lines(const ModelCoverage& model) {
  std::vector<std::string> lines = {fmt::format("{}: {} of {} element-wise nodes are covered",
                                                model.file, model.covered_nodes,
                                                model.elementwise_nodes)};
  for (const UncoveredNode& node : model.uncovered) {
    lines.push_back(fmt::format("  not covered: {} ({}): {}", node.name, node.op, node.reason));
  }
  return lines;
}

}  // namespace ew
