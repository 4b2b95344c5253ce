// Text from a user, a file or a plug-in, made safe to print on a terminal.
#pragma once

#include <fmt/format.h>

#include <string>
#include <string_view>

namespace ew {

// Spells each control character as \xNN, except those in `kept`. That includes the controls from
// U+0080 to U+009F, with which some terminals also start an escape sequence.
inline std::string printable_text(std::string_view text, std::string_view kept) {
  std::string shown;
  unsigned char before = 0;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    const bool ends_wide_control = before == 0xC2 && byte >= 0x80 && byte < 0xA0;
    const bool is_stray = before < 0x80 && byte >= 0x80 && byte < 0xA0;
    const bool is_control = (byte < ' ' || byte == 0x7F) && kept.find(c) == std::string_view::npos;
    if (ends_wide_control) shown.pop_back();
    const bool spelled = is_control || ends_wide_control || is_stray;
    shown += spelled ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
    before = spelled ? 0 : byte;
  }
  return shown;
}

inline std::string printable_text(std::string_view text) { return printable_text(text, ""); }

// The same for text that may have several lines.
inline std::string printable_lines(std::string_view text) { return printable_text(text, "\n\t"); }

}  // namespace ew
