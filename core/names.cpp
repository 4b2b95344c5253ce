#include "core/names.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdint>
#include <numeric>

#include "core/op_signatures.hpp"
#include "core/type_info.hpp"

namespace ew {
namespace {

constexpr std::array<std::string_view, 2> kOverflowNames = {"wrap", "saturate"};
constexpr std::array<std::string_view, 3> kRoundingNames = {"half_even", "half_away", "half_up"};

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

// How many letters must be added, dropped, replaced or swapped with a neighbour to turn a into b.
std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector rows(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
  std::iota(rows[0].begin(), rows[0].end(), 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    rows[i][0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replace = rows[i - 1][j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      rows[i][j] = std::min({replace, rows[i - 1][j] + 1, rows[i][j - 1] + 1});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        rows[i][j] = std::min(rows[i][j], rows[i - 2][j - 2] + 1);
      }
    }
  }
  return rows.back().back();
}

// Returns the known name of which `text` is most likely a slip or a short form, or null if it is
// near none. A name of one letter is near every other, and so a slip must leave some letter right.
const std::string* nearest_name(std::string_view text, const std::vector<std::string>& known) {
  const std::string typed = lower_case(text);
  const std::size_t slips_allowed = typed.size() < 8 ? 1 : 2;
  const std::string* nearest = nullptr;
  std::size_t least = SIZE_MAX;
  for (const std::string& candidate : known) {
    const std::string meant = lower_case(candidate);
    const std::size_t distance = edit_distance(typed, meant);
    const bool slip = distance <= slips_allowed && distance < std::max(typed.size(), meant.size());
    const bool short_form = typed.size() >= 3 && meant.starts_with(typed);
    if (distance >= least || (!slip && !short_form)) continue;
    nearest = &candidate;
    least = distance;
  }
  return nearest;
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
  constexpr std::size_t kLongestList = 64;
  text = text.substr(0, kLongestQuoted);
  std::string reason = "unknown " + std::string(kind) + " '" + std::string(text) + "'";
  const std::string* nearest = nearest_name(text, known);
  if (nearest != nullptr) reason += "; did you mean '" + *nearest + "'?";
  if (!known.empty() && known.size() <= kLongestList) {
    reason += nearest != nullptr ? " Known:" : ". Known:";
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
