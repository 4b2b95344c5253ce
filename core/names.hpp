// From names to values, with a suggestion when a name is unknown.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ew/status.hpp"
#include "ew/types.hpp"

namespace ew {

// "unknown op 'ad'; did you mean 'add'?". A short list of known names is spelled out too.
Status unknown_name(std::string_view kind, std::string_view text,
                    const std::vector<std::string>& known);

// The row of `table` that `name_of` calls `text`.
template <class Table, class NameOf>
Result<typename Table::value_type> find_named(std::string_view kind, std::string_view text,
                                              const Table& table, NameOf name_of) {
  std::vector<std::string> known;
  for (const auto& row : table) {
    if (known.emplace_back(name_of(row)) == text) return row;
  }
  return unknown_name(kind, text, known);
}

Result<Type> parse_type(std::string_view text);
Result<Op> parse_op(std::string_view text);
Result<Overflow> parse_overflow(std::string_view text);
Result<Rounding> parse_rounding(std::string_view text);

}  // namespace ew
