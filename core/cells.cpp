#include "core/cells.hpp"

#include <algorithm>

#include "core/names.hpp"

namespace ew {

std::size_t index_of(const Cell& cell) {
  return static_cast<std::size_t>(std::find(kCells.begin(), kCells.end(), cell) - kCells.begin());
}

std::string op_label(const Cell& cell) {
  return std::string(name(cell.op)) + (cell.overflow == Overflow::saturate ? ".saturate" : "");
}

std::string type_label(const Cell& cell) {
  std::string label(name(cell.a));
  if (is_widening(cell)) label.append(".").append(name(cell.b)).append(".").append(name(cell.out));
  return label;
}

std::string name(const Cell& cell) { return op_label(cell) + "/" + type_label(cell); }

Result<Cell> parse_cell(std::string_view text) {
  return find_named("cell", text, kCells, [](const Cell& cell) { return name(cell); });
}

}  // namespace ew
