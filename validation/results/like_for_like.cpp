#include "validation/results/like_for_like.hpp"

#include <fmt/format.h>

#include <tuple>

namespace ew {
namespace {

// On other cases, the share that is checked has to fall by this factor to count. Chance cannot do
// that once the old share promises this many cases.
constexpr double kShareMargin = 4;
constexpr double kLeastPromised = 16;

std::string only_part_of(const Request& request) {
  const bool whole_suite = request.own_cases.empty() && request.case_id.empty();
  if (whole_suite && request.suite == "smoke" && request.seed == 1) return "core";
  if (whole_suite && request.suite == "full") return fmt::format("full, seed {}", request.seed);
  return fmt::format("{} of suite {}, seed {}", request.suite, request.suite_version, request.seed);
}

std::string checked_text(const PartResult& part) {
  return fmt::format("{} of {} cases", part.checked, part.cases);
}

Worsening fall(const PartResult& before, const PartResult& after, std::string where) {
  return {checked_text(before), checked_text(after), std::move(where),
          static_cast<double>(before.checked - after.checked)};
}

PartResult sum_without(const Parts& parts, const std::set<std::string>& left_out) {
  PartResult sum;
  for (const auto& [name, part] : parts) {
    if (left_out.contains(name)) continue;
    sum.cases += part.cases;
    sum.checked += part.checked;
  }
  return sum;
}

// The number has to fall as well as the share, because a later suite may only have added cases of a
// kind that the back end has always declined.
bool share_collapsed(const PartResult& before, std::int64_t cases, std::int64_t checked) {
  if (2 * checked >= before.checked) return false;
  const double promised = static_cast<double>(before.checked) / static_cast<double>(before.cases) *
                          static_cast<double>(cases);
  return promised >= kLeastPromised && kShareMargin * static_cast<double>(checked) < promised;
}

}  // namespace

void infer_parts(const Request& request, BackendResult& backend) {
  const std::string part = only_part_of(request);
  std::set<std::string> inferred;
  for (CellResult& cell : backend.cells) {
    if (!cell.parts.empty()) continue;
    cell.parts[part] = {cell.counts.total(), cell.counts.checked(), cell.worst_error()};
    inferred.insert(cell.cell);
  }
  for (Finding& finding : backend.findings) {
    if (inferred.contains(finding.cell))
      finding.extent = {{part, {finding.cases, finding.severity}}};
  }
}

std::set<std::string> comparable_parts(const Parts& before, const Parts& after) {
  std::set<std::string> names;
  for (const auto& [name, part] : before) {
    const auto same = after.find(name);
    if (same != after.end() && same->second.cases == part.cases) names.insert(name);
  }
  return names;
}

std::string_view family_of(std::string_view part) { return part.substr(0, part.find(", seed ")); }

std::string_view cause_of(std::string_view label) { return label.substr(0, label.find('.')); }

bool lists_any(const Finding& finding, const std::set<std::string>& labels) {
  return std::ranges::any_of(finding.labels(),
                             [&](const std::string& label) { return labels.contains(label); });
}

bool is_known(const Finding& finding, const std::set<std::string>& known) {
  const std::vector<std::string> labels = finding.labels();
  std::set<std::string_view> causes, known_causes;
  for (const std::string& label : labels) {
    causes.insert(cause_of(label));
    if (known.contains(label)) known_causes.insert(cause_of(label));
  }
  return causes == known_causes;
}

void add_extents(Extents& sum, const Extents& more) {
  for (const auto& [part, extent] : more) {
    Extent& both = sum[part];
    both = {both.cases + extent.cases, std::min(both.severity, extent.severity)};
  }
}

std::optional<Worsening> growth(const KnownExtent& known, const Finding& finding,
                                const std::set<std::string>& parts) {
  const bool intermittent = known.intermittent || finding.intermittent;
  Severity worst_known = Severity::rounding;
  for (const auto& [part, extent] : known.extent)
    worst_known = std::min(worst_known, extent.severity);

  std::optional<Worsening> worst;
  for (const auto& [part, is] : finding.extent) {
    if (!parts.contains(part) || is.cases == 0) continue;
    const auto found = known.extent.find(part);
    Extent was = found == known.extent.end() ? Extent() : found->second;
    // A race may have missed this part before, and shown its worst in another.
    if (intermittent) was.severity = worst_known;
    Worsening change{fmt::format("{} case(s)", was.cases), fmt::format("{} case(s)", is.cases),
                     fmt::format("in '{}'", part), static_cast<double>(is.cases - was.cases),
                     is.severity};
    if (is.severity < was.severity && (was.cases > 0 || intermittent)) {
      change.before = name(was.severity);
      change.after = name(is.severity);
    } else if (intermittent || is.cases <= was.cases) {
      continue;
    }
    if (!worst ||
        std::tuple(change.severity, -change.size) < std::tuple(worst->severity, -worst->size)) {
      worst = std::move(change);
    }
  }
  return worst;
}

std::optional<Worsening> fewer_checked(const Parts& before, const CellResult& after,
                                       const std::set<std::string>& comparable) {
  const std::int64_t skipped = after.counts.skipped;
  for (const std::string& name : comparable) {
    const PartResult& was = before.at(name);
    const PartResult& is = after.parts.at(name);
    if (is.checked + skipped < was.checked) return fall(was, is, fmt::format("in '{}'", name));
  }
  const PartResult was = sum_without(before, comparable);
  const PartResult is = sum_without(after.parts, comparable);
  const bool none_left = comparable.empty() && was.checked > 0 && is.checked + skipped == 0;
  if (!none_left && !share_collapsed(was, is.cases, is.checked + skipped)) return std::nullopt;
  return fall(was, is, "on other cases");
}

std::optional<Worsening> larger_overread(std::size_t before, const CellResult& after) {
  if (after.overread_bytes <= before) return std::nullopt;
  return Worsening{fmt::format("{} bytes", before), fmt::format("{} bytes", after.overread_bytes),
                   "of declared over-read", static_cast<double>(after.overread_bytes - before)};
}

}  // namespace ew
