// Choosing cells by name, on the command line and in users' files.
#pragma once

#include <string>
#include <vector>

#include "core/cells.hpp"

namespace ew {

// One way of naming cells, such as by op. Several names may fit a cell.
class CellNames {
 public:
  using Names = std::vector<std::string>;

  CellNames(const char* kind, Names (*names_of)(const Cell&));

  // Refuses a name that fits no cell at all, and suggests the nearest.
  Result<std::string> find(const std::string& name) const;

  // Keeps the cells that one of the names fits.
  void keep(std::vector<Cell>& cells, const Names& names) const;

 private:
  const char* kind_;
  Names (*names_of_)(const Cell&);
  Names known_;
};

// "add" and "add.saturate".
CellNames::Names op_names(const Cell& cell);
// "u8" and "u8.s16.s16".
CellNames::Names type_names(const Cell& cell);

}  // namespace ew
