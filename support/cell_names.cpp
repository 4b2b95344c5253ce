#include "support/cell_names.hpp"

#include <algorithm>
#include <functional>

#include "core/names.hpp"

namespace ew {

CellNames::CellNames(const char* kind, Names (*names_of)(const Cell&))
    : kind_(kind), names_of_(names_of) {
  for (const Cell& cell : kCells) {
    for (const std::string& name : names_of(cell)) {
      if (std::count(known_.begin(), known_.end(), name) == 0) known_.push_back(name);
    }
  }
}

Result<std::string> CellNames::find(const std::string& name) const {
  return find_named(kind_, name, known_, std::identity());
}

void CellNames::keep(std::vector<Cell>& cells, const Names& names) const {
  std::erase_if(cells, [&](const Cell& cell) {
    const Names own = names_of_(cell);
    return std::find_first_of(own.begin(), own.end(), names.begin(), names.end()) == own.end();
  });
}

CellNames::Names op_names(const Cell& cell) { return {std::string(name(cell.op)), op_label(cell)}; }

CellNames::Names type_names(const Cell& cell) {
  return {std::string(name(cell.a())), type_label(cell)};
}

}  // namespace ew
