// Text from a user or a file, made safe to print on a terminal.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>

namespace ew {

// Spells each control character, including a line end, as \xNN.
inline std::string printable_text(std::string_view text) {
  std::string shown;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    shown += byte < ' ' || byte == 0x7F ? fmt::format("\\x{:02x}", byte) : std::string(1, c);
  }
  return shown;
}

}  // namespace ew
