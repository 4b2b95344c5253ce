#include "report/gate/text.hpp"

#include <fmt/format.h>

#include "report/markdown_text.hpp"

namespace ew::report {
namespace {

constexpr std::size_t kTerminalRows = 20;
constexpr std::size_t kMarkdownRows = 100;

using Row = std::array<std::string, 5>;

std::string harm_text(Harm harm) {
  constexpr std::array kWords = {"new finding",  "wrong",  "larger error",   "gone",
                                 "less checked", "slower", "not significant"};
  return kWords[static_cast<std::size_t>(harm)];
}

// With its heading, or empty.
std::vector<Row> table_of(const Comparison& comparison, std::size_t most,
                          std::string (*escape)(std::string_view)) {
  std::vector<Row> rows;
  for (const Change& change : comparison.changes) {
    if (rows.empty()) rows.push_back({"change", "in", "old", "new", "detail"});
    if (rows.size() > most) break;
    Row& row = rows.emplace_back(
        Row{harm_text(change.harm), change.name, change.before, change.after, change.detail});
    for (std::string& text : row) text = escape(fmt::format("{:.160}", text));
  }
  return rows;
}

std::string headline(const Comparison& comparison) {
  if (comparison.regressions() == 0) {
    if (!comparison.doubt.empty()) return "CANNOT TELL: " + comparison.doubt;
    const std::size_t unproven = comparison.changes.size();
    return "PASS: no regression in " + comparison.subject +
           (unproven == 0 ? "" : fmt::format("; {} over it, but within the noise", unproven));
  }
  std::map<Harm, std::size_t> counts;
  for (const Change& change : comparison.changes) ++counts[change.harm];
  counts.erase(Harm::unproven);
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (const auto& [harm, count] : counts)
    parts.push_back(fmt::format("{}: {}", harm_text(harm), count));
  return fmt::format("FAIL: {} regression(s) ({}) in {}", comparison.regressions(),
                     fmt::join(parts, ", "), comparison.subject);
}

std::vector<std::string> remarks(const Comparison& comparison, std::size_t rows_shown) {
  std::vector<std::string> lines;
  if (comparison.changes.size() > rows_shown) {
    lines.push_back(fmt::format("{} more are not shown.", comparison.changes.size() - rows_shown));
  }
  if (!comparison.replay.empty()) lines.push_back("Replay the first: " + comparison.replay);
  lines.insert(lines.end(), comparison.notes.begin(), comparison.notes.end());
  if (comparison.regressions() == 0) return lines;
  for (const std::string& cause : comparison.causes)
    lines.push_back("Possible cause: " + cause + ".");
  if (!comparison.doubt.empty()) lines.push_back("Also, " + comparison.doubt + ".");
  return lines;
}

}  // namespace

std::string terminal_verdict(const Comparison& comparison) {
  const std::vector<Row> rows = table_of(comparison, kTerminalRows, printable_text);
  std::array<std::size_t, std::tuple_size_v<Row>> widths{};
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const Row& row : rows) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text += fmt::format("{:{}}", row[i], widths[i] + 2);
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }
  for (const std::string& line : remarks(comparison, kTerminalRows))
    text += printable_text(line) + "\n";
  return text + headline(comparison) + "\n";
}

std::string markdown_verdict(const Comparison& comparison) {
  std::string text = fmt::format("### ewcheck gate\n\n**{}**\n\n", headline(comparison));
  const std::vector<Row> rows = table_of(comparison, kMarkdownRows, markdown_text);
  for (const Row& row : rows) {
    text += fmt::format("| {} |\n", fmt::join(row, " | "));
    if (&row == rows.data()) text += "|---|---|--:|--:|---|\n";
  }
  if (!rows.empty()) text += "\n";
  for (const std::string& line : remarks(comparison, kMarkdownRows))
    text += "- " + markdown_text(line) + "\n";
  return text;
}

}  // namespace ew::report
