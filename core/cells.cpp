#include "core/cells.hpp"

#include <algorithm>
#include <map>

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
  if (!is_widening(cell) && cell.op != Op::cast) return std::string(name(cell.a()));
  std::string label;
  for (const Type type : cell.inputs) label.append(name(type)).append(".");
  return label.append(name(cell.out));
}

std::string name(const Cell& cell) { return op_label(cell) + "/" + type_label(cell); }

Result<Cell> parse_cell(std::string_view text) {
  static const auto by_name = [] {
    std::map<std::string, Cell, std::less<>> cells;
    for (const Cell& cell : kCells) cells.emplace(name(cell), cell);
    return cells;
  }();
  if (const auto found = by_name.find(text); found != by_name.end()) return found->second;
  return find_named("cell", text, kCells, [](const Cell& cell) { return name(cell); });
}

}  // namespace ew
