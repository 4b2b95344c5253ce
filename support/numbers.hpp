#pragma once

#include <charconv>
#include <optional>
#include <string_view>

namespace ew {

// The number that is all of `text`, in decimal, if it is from `low` to `high`. NaN never is.
template <class Number>
std::optional<Number> parse_number(std::string_view text, Number low, Number high) {
  Number number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool whole_text = error == std::errc() && end == text.data() + text.size();
  return whole_text && number >= low && number <= high ? std::optional(number) : std::nullopt;
}

}  // namespace ew
