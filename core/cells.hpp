// The cell table: every op with its types and overflow policy.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/op_info.hpp"
#include "core/type_info.hpp"
#include "ew/status.hpp"

namespace ew {

struct Cell {
  Op op = Op::add;
  Type a = Type::f32;
  Type b = Type::f32;  // Equals `a` for unary ops.
  Type out = Type::f32;
  Overflow overflow = Overflow::wrap;  // `wrap` wherever the policy changes nothing.

  bool operator==(const Cell&) const = default;
};

constexpr bool policy_matters(Op op, Type a) { return has_trait(op, kOverflows) && is_integer(a); }
constexpr bool is_approximate(const Cell& cell) {
  return has_trait(cell.op, kApproximate) && is_float(cell.a);
}
constexpr bool is_widening(const Cell& cell) {
  return !is_comparison(cell.op) && (cell.a != cell.out || cell.b != cell.out);
}

template <class Visit>
constexpr void enumerate_cells(Visit visit) {
  for (const OpInfo& op : kOps) {
    const auto with_policies = [&](Type a, Type b, Type out) {
      visit(Cell{op.op, a, b, out, Overflow::wrap});
      if (policy_matters(op.op, a)) visit(Cell{op.op, a, b, out, Overflow::saturate});
    };
    for (const TypeInfo& row : kTypes) {
      if (!op.types.has(row.type)) continue;
      with_policies(row.type, row.type, is_comparison(op.op) ? Type::u8 : row.type);
    }
    if (!has_trait(op.op, kWidens)) continue;
    with_policies(Type::u8, Type::u8, Type::s16);
    with_policies(Type::u8, Type::s16, Type::s16);
    with_policies(Type::s16, Type::u8, Type::s16);
  }
}

inline constexpr std::size_t kCellCount = [] {
  std::size_t count = 0;
  enumerate_cells([&](const Cell&) { ++count; });
  return count;
}();

// In the order of kOps, then of kTypes.
inline constexpr std::array<Cell, kCellCount> kCells = [] {
  std::array<Cell, kCellCount> cells;
  std::size_t count = 0;
  enumerate_cells([&](const Cell& cell) { cells[count++] = cell; });
  return cells;
}();

// The cell's position in kCells, or kCellCount if there is no such cell.
std::size_t index_of(const Cell& cell);

// "add" or "add.saturate".
std::string op_label(const Cell& cell);
// "f32", or "u8.s16.s16" for a widening cell.
std::string type_label(const Cell& cell);
// "add.saturate/u8.s16.s16": unique, and stable across releases.
std::string name(const Cell& cell);
Result<Cell> parse_cell(std::string_view text);

}  // namespace ew
