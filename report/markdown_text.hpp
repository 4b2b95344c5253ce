// Text from a user or a file, made safe to put into Markdown.
#pragma once

#include <array>
#include <cctype>
#include <string>
#include <string_view>

#include "support/printable_text.hpp"

namespace ew::report {

// Returns Markdown that shows as `printable_text(text)`, in a table cell or anywhere after a line's
// start.
inline std::string markdown_text(std::string_view text) {
  constexpr std::string_view kSpelled = "&<>|";
  constexpr std::array kEntities = {"&amp;", "&lt;", "&gt;", "&#124;"};
  constexpr std::string_view kEscaped = "\\`*[]~$#";
  const std::string plain = printable_text(text);
  const auto is_alnum = [&](std::size_t i) {
    return i < plain.size() && std::isalnum(static_cast<unsigned char>(plain[i])) != 0;
  };
  std::string markdown;
  for (std::size_t i = 0; i < plain.size(); ++i) {
    const char c = plain[i];
    if (const std::size_t entity = kSpelled.find(c); entity != kSpelled.npos) {
      markdown += kEntities[entity];
      continue;
    }
    const bool emphasises = c == '_' && !(is_alnum(i - 1) && is_alnum(i + 1));
    const bool links = plain.compare(i, 3, "://") == 0 ||
                       std::string_view(plain).substr(0, i + 1).ends_with("www.");
    if (kEscaped.find(c) != kEscaped.npos || emphasises || links) markdown += '\\';
    markdown += c;
    // GitHub finds @mentions, #references and :emoji: after it has undone the escapes.
    const bool opens_emoji = c == ':' && plain.find(':', i + 1) < plain.find(' ', i);
    if (c == '@' || c == '#' || opens_emoji || links) markdown += "<!-- -->";
  }
  return markdown;
}

}  // namespace ew::report
