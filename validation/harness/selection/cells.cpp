#include "validation/harness/selection/cells.hpp"

#include "support/cell_names.hpp"

namespace ew {

std::vector<Cell> cells_named(std::vector<Cell> cells, const std::vector<std::string>& ops,
                              const std::vector<std::string>& types) {
  const auto narrow = [&](const CellNames& way, const std::vector<std::string>& names) {
    for (const std::string& wanted : names) way.find(wanted).status().check();
    if (!names.empty()) way.keep(cells, names);
  };
  // Made once, since a cases file asks for every entry.
  static const CellNames by_op("op", op_names);
  static const CellNames by_type("type", type_names);
  narrow(by_op, ops);
  narrow(by_type, types);
  return cells;
}

std::vector<Cell> select_cells(std::vector<Cell> cells, const std::vector<std::string>& ops,
                               const std::vector<std::string>& types) {
  cells = cells_named(std::move(cells), ops, types);
  if (cells.empty()) throw Error(invalid("nothing selected: no cell has such an op and type"));
  return cells;
}

}  // namespace ew
