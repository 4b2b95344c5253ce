#include "core/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <numeric>

#include "core/op_signatures.hpp"
#include "core/type_info.hpp"

namespace ew {
namespace {

constexpr std::array<std::string_view, 2> kOverflowNames = {"wrap", "saturate"};
constexpr std::array<std::string_view, 3> kRoundingNames = {"half_even", "half_away", "half_up"};

// Levenshtein distance, blind to case.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return std::tolower(static_cast<unsigned char>(c)); };
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replace = diagonal + (lower(letter) == lower(b[j - 1]) ? 0 : 1);
      diagonal = std::exchange(row[j], std::min({replace, row[j] + 1, row[j - 1] + 1}));
    }
  }
  return row.back();
}

// The enumerator, of the first `count`, that is called `text`.
template <class Enum>
Result<Enum> parse_enum(std::string_view kind, std::string_view text, std::size_t count) {
  std::vector<Enum> all(count);
  for (std::size_t i = 0; i < count; ++i) all[i] = static_cast<Enum>(i);
  return find_named(kind, text, all, [](Enum value) { return name(value); });
}

}  // namespace

Status unknown_name(std::string_view kind, std::string_view text,
                    const std::vector<std::string>& known) {
  constexpr std::size_t kLongestQuoted = 100;
  constexpr std::size_t kLongestList = 24;
  text = text.substr(0, kLongestQuoted);
  std::string reason = "unknown " + std::string(kind) + " '" + std::string(text) + "'";
  if (known.empty()) return invalid(reason);
  const auto nearest = std::min_element(known.begin(), known.end(), [&](auto& x, auto& y) {
    return edit_distance(text, x) < edit_distance(text, y);
  });
  reason += "; did you mean '" + *nearest + "'?";
  if (known.size() <= kLongestList) {
    reason += " Known:";
    for (const std::string& candidate : known) reason.append(" ").append(candidate);
  }
  return invalid(reason);
}

std::string_view name(Type type) { return info(type).name; }
std::string_view name(Op op) { return signature(op).name; }
std::string_view name(Overflow overflow) {
  return kOverflowNames[static_cast<std::size_t>(overflow)];
}
std::string_view name(Rounding rounding) {
  return kRoundingNames[static_cast<std::size_t>(rounding)];
}

Result<Type> parse_type(std::string_view text) {
  return parse_enum<Type>("type", text, kTypes.size());
}
Result<Op> parse_op(std::string_view text) { return parse_enum<Op>("op", text, kOps.size()); }
Result<Overflow> parse_overflow(std::string_view text) {
  return parse_enum<Overflow>("overflow policy", text, kOverflowNames.size());
}
Result<Rounding> parse_rounding(std::string_view text) {
  return parse_enum<Rounding>("rounding mode", text, kRoundingNames.size());
}

}  // namespace ew
