// What --op and --type mean.
#pragma once

#include <string>
#include <vector>

#include "core/cells.hpp"

namespace ew {

// Those of `cells` that one of `ops` and one of `types` fit; an empty list fits every cell. A name
// may be as wide as "add" and "u8", or as narrow as "add.saturate" and "u8.s16.s16". Throws `Error`
// on an unknown name.
std::vector<Cell> cells_named(std::vector<Cell> cells, const std::vector<std::string>& ops,
                              const std::vector<std::string>& types);

// The same, but it is an error if no cell is left.
std::vector<Cell> select_cells(std::vector<Cell> cells, const std::vector<std::string>& ops,
                               const std::vector<std::string>& types);

}  // namespace ew
