#include "cli/sweep/findings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "cli/sweep/lines.hpp"

namespace ew::cli {
namespace {

constexpr std::size_t kGroupsInFull = 7;
constexpr std::size_t kGroupsWithCase = 16;
constexpr std::size_t kGroupsWithLine = 40;

using FindingGroup = std::vector<RankedFinding>;

std::vector<RankedFinding> unexpected_findings(const BackendResult& result,
                                               const Request& request) {
  std::vector<RankedFinding> findings = rank_findings(result, request);
  std::erase_if(findings, [](const RankedFinding& finding) { return finding->expected; });
  return findings;
}

// Findings that grew in different ways stay apart, so that each says how.
std::vector<FindingGroup> group_findings(const std::vector<RankedFinding>& findings,
                                         bool each_apart) {
  std::vector<FindingGroup> groups;
  for (const RankedFinding& finding : findings) {
    const auto known = std::find_if(groups.begin(), groups.end(), [&](const FindingGroup& group) {
      return !each_apart && group[0]->label() == finding->label() &&
             group[0]->severity == finding->severity && group[0]->grown == finding->grown;
    });
    (known == groups.end() ? groups.emplace_back() : *known).push_back(finding);
  }
  return groups;
}

std::vector<std::string> cells_of(std::span<const RankedFinding> group) {
  std::vector<std::string> cells;
  for (const RankedFinding& finding : group) cells.push_back(finding->cell);
  return cells;
}

std::string counted(std::int64_t count, const char* noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

const char* first_word(Outcome outcome) {
  return outcome == Outcome::failed ? "FAIL" : "TOLERATED";
}

std::string format_growth(const Finding& finding) {
  return finding.grown.empty() ? "" : format_line("  known, but it has grown: {}", finding.grown);
}

std::string format_in_full(const BackendResult& result, const FindingGroup& group) {
  constexpr std::size_t kListWidth = 120;
  const Finding& first = *group[0].finding;
  std::string text =
      format_line("{} {} in {} (severity {})", first_word(group[0].outcome), result.key(first),
                  counted(first.cases, "case"), name(first.severity));
  text += format_growth(first);
  if (!first.diagnosis.empty()) {
    text += format_line("  diagnosis: {}", fmt::join(first.diagnosis, "; "));
  }
  text += format_paragraph("  smallest case: " + first.detail);
  for (const Example& example : first.examples) {
    text += format_line("  [{}] {}", example.index, format_example(example));
  }
  text += format_line("  replay: {}", first.replay);
  if (!first.files.empty()) text += format_line("  files: {}", first.files);
  if (!first.joined.empty()) {
    text += format_line("  other keys: {}", fmt::join(joined_keys(result, first), ", "));
  }
  if (group.size() > 1) {
    text += format_line("  the same kind in {}",
                        list_cells(cells_of(std::span(group).subspan(1)), kListWidth));
  }
  return text + '\n';
}

std::string without_bits(const std::string& value) { return value.substr(0, value.find(' ')); }

std::string format_headline(const FindingGroup& group) {
  const Finding& first = *group[0].finding;
  std::vector<std::string> shared = first.diagnosis;
  for (const RankedFinding& other : group) {
    std::erase_if(shared, [&](const std::string& phrase) {
      return std::count(other->diagnosis.begin(), other->diagnosis.end(), phrase) == 0;
    });
  }
  return format_line("{} {} in {} (severity {}){}{}", first_word(group[0].outcome), first.label(),
                     list_cells(cells_of(group)), name(first.severity), shared.empty() ? "" : ": ",
                     fmt::join(shared, "; ")) +
         format_growth(first);
}

std::string format_case(const Finding& finding) {
  return format_line(
      "  {}: {}", finding.case_id,
      finding.examples.empty()
          ? finding.detail.substr(0, finding.detail.find('\n'))
          : fmt::format("expected {}, got {}", without_bits(finding.examples[0].expected),
                        without_bits(finding.examples[0].got)));
}

std::string format_in_brief(const std::vector<FindingGroup>& groups) {
  std::string text;
  std::map<std::pair<Severity, Outcome>, std::vector<std::string>> rest;
  for (std::size_t i = 0; i < groups.size(); ++i) {
    const RankedFinding& first = groups[i][0];
    if (i < kGroupsWithLine) {
      text += format_headline(groups[i]) + (i < kGroupsWithCase ? format_case(*first.finding) : "");
    } else {
      rest[{first->severity, first.outcome}].push_back(first->label());
    }
  }
  for (const auto& [rank, labels] : rest) {
    text += format_line("{} also {} (severity {})", first_word(rank.second),
                        fmt::join(labels, ", "), name(rank.first));
  }
  return text + '\n';
}

}  // namespace

std::string format_example(const Example& example) {
  return fmt::format("{}: expected {}, got {}, error {:.4g}", example.inputs_text(),
                     example.expected, example.got, example.error);
}

std::string list_cells(std::span<const std::string> cells, std::size_t width) {
  std::string text;
  std::string op;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (text.size() > width) return fmt::format("{} and {} more", text, cells.size() - i);
    const std::string& cell = cells[i];
    const bool same_op = i > 0 && cell.starts_with(op);
    op = cell.substr(0, cell.find('/') + 1);
    text += same_op ? "," + cell.substr(op.size()) : (i > 0 ? " " : "") + cell;
  }
  return text;
}

bool has_many_findings(const BackendResult& result, const Request& request) {
  return group_findings(unexpected_findings(result, request), false).size() > kGroupsInFull;
}

std::string format_findings(const BackendResult& result, const Request& request, bool each_apart) {
  const std::vector<RankedFinding> findings = unexpected_findings(result, request);
  const std::vector<FindingGroup> groups = group_findings(findings, each_apart);
  std::string text;
  if (each_apart || groups.size() <= kGroupsInFull) {
    for (const FindingGroup& group : groups) text += format_in_full(result, group);
  } else {
    const std::string& replay = findings[0]->replay;
    text = format_in_brief(groups) +
           format_line("{} of {} ({}); --all-findings prints each in full.",
                       counted(std::ssize(findings), "finding"),
                       counted(std::ssize(groups), "kind"), tally_severities(findings)) +
           format_line("replay: {} ID", replay.substr(0, replay.rfind(' ')));
  }
  const auto tolerated = std::ranges::count(findings, Outcome::tolerated, &RankedFinding::outcome);
  if (tolerated == 0) return text;
  return text + format_line("What is below --fail-on {} does not fail the run: {}.",
                            name(request.fail_on), counted(tolerated, "finding"));
}

}  // namespace ew::cli
