#include "validation/harness/data/number_list.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/element.hpp"
#include "support/elements.hpp"
#include "support/numbers.hpp"

namespace ew {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(kSpace), text.size()));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

// The parts between the commas that no bracket encloses.
std::vector<std::string_view> split_items(std::string_view text) {
  if (trimmed(text).empty()) return {};
  std::vector<std::string_view> items;
  std::size_t start = 0;
  int depth = 0;
  for (std::size_t i = 0; i <= text.size(); ++i) {
    if (i == text.size() || (text[i] == ',' && depth == 0)) {
      items.push_back(trimmed(text.substr(start, i - start)));
      start = i + 1;
    } else if (text[i] == '[' || text[i] == ']') {
      depth += text[i] == '[' ? 1 : -1;
    }
  }
  return items;
}

bool is_bracketed(std::string_view text) { return text.starts_with('[') && text.ends_with(']'); }

bool is_number(const std::string& text) {
  char* end = nullptr;
  std::strtod(text.c_str(), &end);
  return !text.empty() && *end == '\0';
}

std::optional<Bits> element_of(const std::string& item, Type type) {
  // A double cannot hold every 64-bit integer, so a whole number in decimal does not go through
  // one.
  if (const auto whole = parse_number<std::int64_t>(item, INT64_MIN, INT64_MAX);
      whole && !is_float(type)) {
    return exact_element(type, *whole);
  }
  double value =
      type == Type::f32 ? std::strtof(item.c_str(), nullptr) : std::strtod(item.c_str(), nullptr);
  if (is_float(type)) value = round_to(type, value);
  const bool overflows = std::isinf(value) && item.find_first_of("iI") == std::string::npos;
  return overflows ? std::nullopt : exact_element(type, value);
}

}  // namespace

Result<NumberList> parse_number_list(std::string_view text) {
  NumberList list;
  std::vector<std::string_view> level = split_items(text);
  if (level.empty()) return invalid("the list is blank; an empty tensor is []");
  if (level.size() > 1 || !is_bracketed(level[0])) list.shape.push_back(std::ssize(level));
  while (!level.empty() && std::all_of(level.begin(), level.end(), is_bracketed)) {
    if (list.shape.size() == kMaxRank) {
      return invalid(fmt::format("the rank is over the limit of {}", kMaxRank));
    }
    std::vector<std::string_view> inner;
    std::optional<std::int64_t> extent;
    for (const std::string_view row : level) {
      const std::vector<std::string_view> items = split_items(row.substr(1, row.size() - 2));
      if (extent && *extent != std::ssize(items)) return invalid("the rows differ in length");
      extent = std::ssize(items);
      inner.insert(inner.end(), items.begin(), items.end());
    }
    list.shape.push_back(*extent);
    level = std::move(inner);
  }
  for (const std::string_view item : level) {
    if (!is_number(list.items.emplace_back(item))) {
      return invalid(fmt::format("{:?} is not a number", item.substr(0, 40)));
    }
  }
  return list;
}

Status store_number_list(const NumberList& list, Type type, void* elements) {
  std::int64_t index = 0;
  for (const std::string& item : list.items) {
    const std::optional<Bits> bits = element_of(item, type);
    if (!bits) {
      return invalid(fmt::format("the value {} at {} does not fit {}", item,
                                 index_text(list.shape, index), name(type)));
    }
    write_bits(type, elements, index++, *bits);
  }
  return {};
}

}  // namespace ew
