// The cell table. A cell is one op with the types of its tensors and its overflow policy.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "core/inputs.hpp"
#include "core/op_signatures.hpp"
#include "core/type_info.hpp"
#include "ew/status.hpp"

namespace ew {

struct Cell {
  Op op = Op::add;
  InputList<Type> inputs = {Type::f32, Type::f32};
  Type out = Type::f32;
  Overflow overflow = Overflow::wrap;  // It is `wrap` wherever the policy changes nothing.

  // The types of the first two inputs. For a unary op both are the type of its one input.
  constexpr Type a() const { return inputs[0]; }
  constexpr Type b() const { return inputs[inputs.size() > 1 ? 1 : 0]; }

  bool operator==(const Cell&) const = default;
};

constexpr bool policy_matters(Op op, Type a) { return has_flag(op, kOverflows) && is_integer(a); }
constexpr bool is_approximate(const Cell& cell) {
  return has_flag(cell.op, kApproximate) && is_float(cell.a());
}
constexpr bool is_widening(const Cell& cell) {
  return !is_comparison(cell.op) && (cell.a() != cell.out || cell.b() != cell.out);
}

// The op's cell whose inputs all have this type.
constexpr Cell uniform_cell(Op op, Type type, Overflow overflow = Overflow::wrap) {
  Cell cell{op, {}, is_comparison(op) ? Type::u8 : type, overflow};
  while (cell.inputs.size() < signature(op).inputs) cell.inputs.push_back(type);
  return cell;
}

// Whether the cell's tensors have one type, or are u8 and s16 inputs of an s16 output. The built-in
// kernels load and store only these combinations.
constexpr bool is_uniform_or_widens_to_s16(const Cell& cell) {
  bool widens = cell.out == Type::s16;
  for (const Type type : cell.inputs) widens = widens && (type == Type::u8 || type == Type::s16);
  return widens || cell == uniform_cell(cell.op, cell.a(), cell.overflow);
}

template <class Visit>
constexpr void enumerate_cells(Visit visit) {
  const auto with_policies = [&](Cell cell) {
    visit(cell);
    cell.overflow = Overflow::saturate;
    if (policy_matters(cell.op, cell.a())) visit(cell);
  };
  for (const OpSignature& op : kOps) {
    for (const TypeInfo& row : kTypes) {
      if (op.types.has(row.type)) with_policies(uniform_cell(op.op, row.type));
    }
    if (!has_flag(op.op, kWidens)) continue;
    with_policies({op.op, {Type::u8, Type::u8}, Type::s16});
    with_policies({op.op, {Type::u8, Type::s16}, Type::s16});
    with_policies({op.op, {Type::s16, Type::u8}, Type::s16});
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
