// Text from a user or a file, made safe to show.
#pragma once

#include <fmt/core.h>

#include <cctype>
#include <string>
#include <string_view>

namespace ew::report {

// For a terminal: control characters, line ends among them, are spelled \xNN.
inline std::string printable_text(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte < ' ' || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return shown;
}

// Markdown that shows as `printable_text(text)`, in a table cell or anywhere after a line's start.
inline std::string markdown_text(std::string_view text) {
  const std::string plain = printable_text(text);
  const auto is_alnum = [&](std::size_t i) {
    return i < plain.size() && std::isalnum(static_cast<unsigned char>(plain[i])) != 0;
  };
  std::string markdown;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    const bool in_word = is_alnum(i - 1) && is_alnum(i + 1);
    const bool in_address = (c == ':' && plain.compare(i, 3, "://") == 0) ||
                            (c == '.' && i >= 3 && plain.compare(i - 3, 3, "www") == 0);
    if (std::string_view("&<>|").find(c) != std::string_view::npos) {
      markdown += c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : "&#124;";
      continue;
    }
    if (std::string_view("\\`*[]~$#").find(c) != std::string_view::npos || (c == '_' && !in_word) ||
        in_address) {
      markdown += '\\';
    }
    markdown += c;
    // GitHub finds @mentions, #references and :emoji: after it has undone the escapes.
    const bool opens_emoji = c == ':' && plain.find(':', i + 1) < plain.find(' ', i);
    if (c == '@' || c == '#' || opens_emoji || in_address) markdown += "<!-- -->";
  }
  return markdown;
}

}  // namespace ew::report
