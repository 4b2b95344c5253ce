// Lines for the terminal that hold text from a plug-in or a file.
#pragma once

#include <fmt/format.h>

#include "support/printable_text.hpp"

namespace ew::cli {

// Formats one line, with its end. No argument can control the terminal, or start another line.
template <class... Arguments>
std::string format_line(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  return printable_text(fmt::format(format, std::forward<Arguments>(arguments)...)) + '\n';
}

// Formats a text that may have several lines. All but the first are indented, so that none of them
// can pass for one of ours.
inline std::string format_paragraph(std::string_view text) {
  std::string lines;
  for (const char c : printable_lines(text)) lines += c == '\n' ? "\n    " : std::string(1, c);
  return lines + '\n';
}

}  // namespace ew::cli
