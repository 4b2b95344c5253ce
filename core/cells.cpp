#include "core/cells.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace ew {

std::size_t index_of(const Cell& cell) {
  const auto* first_of_op = std::ranges::lower_bound(kCells, cell.op, {}, &Cell::op);
  return static_cast<std::size_t>(std::find(first_of_op, kCells.end(), cell) - kCells.begin());
}

std::string op_label(const Cell& cell) {
  return std::string(name(cell.op)) + (cell.overflow == Overflow::saturate ? ".saturate" : "");
}

std::string type_label(const Cell& cell) {
  if (!is_widening(cell)) return std::string(name(cell.a()));
  std::string label;
  for (const Type type : cell.inputs) label.append(name(type)).append(".");
  return label.append(name(cell.out));
}

std::string name(const Cell& cell) { return op_label(cell) + "/" + type_label(cell); }

Result<Cell> parse_cell(std::string_view text) {
  return find_named("cell", text, kCells, [](const Cell& cell) { return name(cell); });
}

}  // namespace ew
