#include "report/gate/text.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "report/markdown_text.hpp"

namespace ew::report {
namespace {

constexpr std::size_t kTerminalRows = 20;
constexpr std::size_t kMarkdownRows = 100;

using Row = std::vector<std::string>;

std::string change_kind_text(ChangeKind kind) {
  constexpr std::array kWords = {"new finding", "grown",        "wrong",  "larger error",
                                 "gone",        "less checked", "slower", "uncertain"};
  return kWords[static_cast<std::size_t>(kind)];
}

// Returns a heading and up to `most` rows, or nothing if there is no change.
std::vector<Row> table_of(const GateVerdict& verdict, std::size_t most,
                          std::string (*escape)(std::string_view)) {
  const bool with_severity = std::ranges::any_of(
      verdict.changes, [](const Change& change) { return change.severity.has_value(); });
  std::vector<Row> rows;
  const auto add = [&](Row row, const std::string& severity) -> Row& {
    if (with_severity) row.insert(row.begin() + 2, severity);
    return rows.emplace_back(std::move(row));
  };
  for (const Change& change : verdict.changes) {
    if (rows.empty()) add({"change", "in", "old", "new", "detail"}, "severity");
    if (rows.size() > most) break;
    Row& row = add({change_kind_text(change.kind) + (change.tolerated ? " (passes)" : ""),
                    change.name, change.before, change.after, change.detail},
                   change.severity ? std::string(name(*change.severity)) : "");
    for (std::string& text : row) text = escape(fmt::format("{:.160}", text));
  }
  return rows;
}

std::string headline(const GateVerdict& verdict, std::string (*escape)(std::string_view)) {
  if (verdict.regressions() == 0) {
    if (!verdict.why_inconclusive.empty())
      return "CANNOT TELL: " + escape(verdict.why_inconclusive);
    const auto within_noise =
        std::ranges::count(verdict.changes, ChangeKind::not_significant, &Change::kind);
    return "PASS: no regression in " + verdict.subject +
           (within_noise == 0
                ? ""
                : fmt::format("; {} uncertain, since noise could explain the rise", within_noise));
  }
  std::map<ChangeKind, std::size_t> counts;
  for (const Change& change : verdict.changes) {
    if (change.fails()) ++counts[change.kind];
  }
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [kind, count] : counts)
    parts.push_back(fmt::format("{}: {}", change_kind_text(kind), count));
  return fmt::format("FAIL: {} regression(s) ({}) in {}", verdict.regressions(),
                     fmt::join(parts, ", "), verdict.subject);
}

std::vector<std::string> remarks(const GateVerdict& verdict, std::size_t rows_shown) {
  std::vector<std::string> lines;
  if (verdict.changes.size() > rows_shown) {
    lines.push_back(fmt::format("{} more are not shown.", verdict.changes.size() - rows_shown));
  }
  if (!verdict.changes.empty() && !verdict.changes.front().replay.empty())
    lines.push_back("Replay the first: " + verdict.changes.front().replay);
  lines.insert(lines.end(), verdict.notes.begin(), verdict.notes.end());
  if (verdict.regressions() == 0) return lines;
  for (const std::string& cause : verdict.causes) lines.push_back("Possible cause: " + cause + ".");
  if (!verdict.why_inconclusive.empty()) lines.push_back("Also, " + verdict.why_inconclusive + ".");
  return lines;
}

}  // namespace

std::string terminal_verdict(const GateVerdict& verdict) {
  const std::vector<Row> rows = table_of(verdict, kTerminalRows, printable_text);
  std::vector<std::size_t> widths(rows.empty() ? 0 : rows.front().size());
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text += fmt::format("{:{}}", row[i], widths[i] + 2);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  for (const std::string& line : remarks(verdict, kTerminalRows))
    text += printable_text(line) + "\n";
  return text + headline(verdict, printable_text) + "\n";
}

std::string markdown_verdict(const GateVerdict& verdict) {
  std::string text =
      fmt::format("### ewcheck gate\n\n**{}**\n\n", headline(verdict, markdown_text));
  const std::vector<Row> rows = table_of(verdict, kMarkdownRows, markdown_text);
  for (const Row& row : rows) {
    text += fmt::format("| {} |\n", fmt::join(row, " | "));
    if (&row != rows.data()) continue;
    for (const std::string& heading : row)
      text += heading == "old" || heading == "new" ? "|--:" : "|---";
    text += "|\n";
  }
  if (!rows.empty()) text += "\n";
  for (const std::string& line : remarks(verdict, kMarkdownRows))
    text += "- " + markdown_text(line) + "\n";
  return text;
}

}  // namespace ew::report
