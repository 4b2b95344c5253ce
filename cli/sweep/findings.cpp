#include "cli/sweep/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace ew::cli {
namespace {

constexpr std::size_t kGroupsInFull = 7;
constexpr std::size_t kGroupsWithCase = 16;
constexpr std::size_t kGroupsWithLine = 40;
constexpr std::size_t kListWidth = 60;

using FindingGroup = std::vector<const Finding*>;

// What harms a program comes first, then functions that are far off, then wrong values, and last
// small differences.
int gravity(const Finding& finding) {
  const auto is = [&](const char* symptom) { return finding.kind.starts_with(symptom); };
  if (finding.cause == "inconsistent" || is("slight") || is("signed_zero")) return 3;
  if (finding.cause == "wrong_value") return 2;
  return finding.cause == "inaccurate" ? 1 : 0;
}

std::vector<FindingGroup> group_findings(const BackendResult& result, bool each_apart) {
  std::vector<FindingGroup> groups;
  for (const Finding& finding : result.findings) {
    const auto known = std::find_if(groups.begin(), groups.end(), [&](const FindingGroup& group) {
      return !each_apart && group[0]->label() == finding.label();
    });
    if (known != groups.end()) {
      known->push_back(&finding);
      continue;
    }
    const auto milder = std::find_if(groups.begin(), groups.end(), [&](const FindingGroup& group) {
      return gravity(*group[0]) > gravity(finding);
    });
    groups.insert(milder, FindingGroup{&finding});
  }
  return groups;
}

// "add/f32,f16 sub/f32 and 7 more", in about `width` letters.
std::string list_cells(std::span<const Finding* const> group, std::size_t width) {
  std::string text;
  std::string op;
  for (std::size_t i = 0; i < group.size(); ++i) {
    if (text.size() > width) return fmt::format("{} and {} more", text, group.size() - i);
    const std::string& cell = group[i]->cell;
    const bool same_op = i > 0 && cell.starts_with(op);
    op = cell.substr(0, cell.find('/') + 1);
    text += same_op ? "," + cell.substr(op.size()) : (i > 0 ? " " : "") + cell;
  }
  return text;
}

std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string format_in_full(const BackendResult& result, const FindingGroup& group) {
  const Finding& first = *group[0];
  std::string text =
      fmt::format("FAIL {} in {}\n", result.key(first), counted(first.cases, "case"));
  if (!first.diagnosis.empty())
    text += fmt::format("  diagnosis: {}\n", fmt::join(first.diagnosis, "; "));
  text += fmt::format("  smallest case: {}\n", first.detail);
  for (const Example& example : first.examples) {
    text += fmt::format("  [{}] {}\n", example.index, format_example(example));
  }
  text += fmt::format("  replay: {}\n", first.replay);
  if (!first.files.empty()) text += fmt::format("  files: {}\n", first.files);
  if (group.size() > 1) {
    text += fmt::format("  the same kind in {}\n",
                        list_cells(std::span(group).subspan(1), 2 * kListWidth));
  }
  return text + '\n';
}

std::string without_bits(const std::string& value) { return value.substr(0, value.find(' ')); }

std::string format_headline(const FindingGroup& group) {
  const Finding& first = *group[0];
  std::vector<std::string> shared = first.diagnosis;
  for (const Finding* other : group) {
    std::erase_if(shared, [&](const std::string& phrase) {
      return std::count(other->diagnosis.begin(), other->diagnosis.end(), phrase) == 0;
    });
  }
  return fmt::format("FAIL {} in {}{}{}\n", first.label(), list_cells(group, kListWidth),
                     shared.empty() ? "" : ": ", fmt::join(shared, "; "));
}

std::string format_case(const Finding& finding) {
  return fmt::format(
      "  {}: {}\n", finding.case_id,
      finding.examples.empty()
          ? finding.detail.substr(0, finding.detail.find('\n'))
          : fmt::format("expected {}, got {}", without_bits(finding.examples[0].expected),
                        without_bits(finding.examples[0].got)));
}

}  // namespace

std::string format_example(const Example& example) {
  return fmt::format("a = {}{}{}: expected {}, got {}, error {:.4g}", example.a,
                     example.b.empty() ? "" : ", b = ", example.b, example.expected, example.got,
                     example.error);
}

bool has_many_findings(const BackendResult& result) {
  return group_findings(result, false).size() > kGroupsInFull;
}

std::string format_findings(const BackendResult& result, bool each_apart) {
  const std::vector<FindingGroup> groups = group_findings(result, each_apart);
  std::string text;
  if (each_apart || groups.size() <= kGroupsInFull) {
    for (const FindingGroup& group : groups) text += format_in_full(result, group);
    return text;
  }
  std::vector<std::string> rest;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    if (i < kGroupsWithLine) {
      text += format_headline(groups[i]) + (i < kGroupsWithCase ? format_case(*groups[i][0]) : "");
    } else {
      rest.push_back(groups[i][0]->label());
    }
  }
  if (!rest.empty()) text += fmt::format("FAIL also {}\n", fmt::join(rest, ", "));
  const std::string& replay = result.findings[0].replay;
  return text + fmt::format("\n{} of {}; --all-findings prints each in full.\nreplay: {} ID\n",
                            counted(std::ssize(result.findings), "finding"),
                            counted(std::ssize(groups), "kind"),
                            replay.substr(0, replay.rfind(' ')));
}

}  // namespace ew::cli
