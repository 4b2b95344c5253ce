#include "cli/sweep/written_contract.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "support/printable_text.hpp"

namespace ew::cli {

std::string format_written_contract(const std::string& path, const WrittenContract& written) {
  std::vector lines = {fmt::format("Wrote {}: the terms of {} cell(s)", path, written.cells)};
  if (!written.narrowed.empty()) {
    lines.push_back(fmt::format("It leaves some inputs or scales unchecked in {}.",
                                fmt::join(written.narrowed, ", ")));
  }
  if (!written.inexcusable.empty()) {
    lines.push_back(
        fmt::format("It cannot excuse {} finding(s). Fix them, or accept them with --write-expect:",
                    written.inexcusable.size()));
  }
  for (const Inexcusable& finding : written.inexcusable)
    lines.push_back(
        fmt::format("  {} ({}): {}", finding.key, name(finding.severity), finding.reason));
  std::string text;
  for (const std::string& line : lines) text += printable_text(line) + "\n";
  return text;
}

}  // namespace ew::cli
