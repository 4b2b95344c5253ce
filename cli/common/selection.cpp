#include "cli/common/selection.hpp"

#include <algorithm>
#include <functional>

#include "core/names.hpp"

namespace ew::cli {
namespace {

// The cells that one of the names fits, by `labels` of each. No names fit every cell.
template <class Labels>
void keep_named(std::vector<Cell>& cells, const char* kind, const std::vector<std::string>& names,
                Labels labels) {
  if (names.empty()) return;
  // Once for each kind, since a cases file asks for every entry.
  static const std::vector<std::string> known = [&] {
    std::vector<std::string> all;
    for (const Cell& cell : kCells) {
      for (const std::string& label : labels(cell)) {
        if (std::count(all.begin(), all.end(), label) == 0) all.push_back(label);
      }
    }
    return all;
  }();
  for (const std::string& wanted : names) {
    find_named(kind, wanted, known, std::identity()).status().check();
  }
  std::erase_if(cells, [&](const Cell& cell) {
    const auto own = labels(cell);
    return std::find_first_of(own.begin(), own.end(), names.begin(), names.end()) == own.end();
  });
}

}  // namespace

std::vector<Cell> cells_named(std::vector<Cell> cells, const std::vector<std::string>& ops,
                              const std::vector<std::string>& types) {
  keep_named(cells, "op", ops, [](const Cell& cell) {
    return std::array{std::string(name(cell.op)), op_label(cell)};
  });
  keep_named(cells, "type", types, [](const Cell& cell) {
    return std::array{std::string(name(cell.a)), type_label(cell)};
  });
  return cells;
}

std::vector<Cell> select_cells(std::vector<Cell> cells, const std::vector<std::string>& ops,
                               const std::vector<std::string>& types) {
  cells = cells_named(std::move(cells), ops, types);
  if (cells.empty()) throw Error(invalid("nothing selected: no cell has such an op and type"));
  return cells;
}

}  // namespace ew::cli
