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

constexpr bool policy_matters(const Cell& cell) {
  if (!has_flag(cell.op, kOverflows) || !is_integer(cell.a())) return false;
  const TypeInfo &from = info(cell.a()), &to = info(cell.out);
  return cell.op != Op::cast || (is_integer(cell.out) && (from.min < to.min || from.max > to.max));
}
constexpr bool has_scales(const Cell& cell) {
  return is_quantized(cell.a()) || is_quantized(cell.out);
}
constexpr bool is_approximate(const Cell& cell) {
  return has_flag(cell.op, kApproximate) && is_float(cell.a());
}
constexpr bool is_widening(const Cell& cell) {
  return has_flag(cell.op, kWidens) && (cell.a() != cell.out || cell.b() != cell.out);
}

// The op's cell whose inputs all have this type, but for the condition of `select`.
constexpr Cell uniform_cell(Op op, Type type, Overflow overflow = Overflow::wrap) {
  Cell cell{op, {}, is_comparison(op) ? Type::u8 : type, overflow};
  while (cell.inputs.size() < signature(op).inputs)
    cell.inputs.push_back(cell.inputs.size() < 2 ? type : Type::boolean);
  return cell;
}

// Whether the first plug-in header had the cell. Scripts and plug-ins of that time know no others.
constexpr bool is_in_first_release(const Cell& cell) {
  return cell.op <= Op::abs && cell.a() <= Type::qsymm16;
}

constexpr bool can_cast(Type from, Type to) {
  if (!is_quantized(from) && !is_quantized(to)) return from != to;
  return (kFloats | kQuantized).has(from) && (kFloats | kQuantized).has(to);
}

template <class Visit>
constexpr void enumerate_cells(Visit visit) {
  const auto with_policies = [&](Cell cell) {
    visit(cell);
    cell.overflow = Overflow::saturate;
    if (policy_matters(cell)) visit(cell);
  };
  for (const OpSignature& op : kOps) {
    for (const TypeInfo& row : kTypes) {
      if (op.op != Op::cast && op.types.has(row.type)) with_policies(uniform_cell(op.op, row.type));
      for (const TypeInfo& to : kTypes) {
        if (op.op == Op::cast && can_cast(row.type, to.type))
          with_policies({op.op, {row.type}, to.type});
      }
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
// "f32", or "u8.s16.s16" for a widening cell, or "f32.s8" for a cast.
std::string type_label(const Cell& cell);
// "add.saturate/u8.s16.s16": unique, and stable across releases.
std::string name(const Cell& cell);
Result<Cell> parse_cell(std::string_view text);

}  // namespace ew
