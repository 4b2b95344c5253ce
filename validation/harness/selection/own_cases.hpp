// What --op, --type, --shape, the op options and --cases select, for `run` and `bench` alike.
#pragma once

#include <map>

#include "datasets/own_cases.hpp"
#include "validation/harness/requests.hpp"

namespace ew {

struct OwnCase {
  std::string name;         // From the cases file; may be empty.
  std::vector<Cell> cells;  // There is at least one, and the pins are valid for each.
  Pins pins;
  // What was asked, under the keys of a cases file, for the results. Empty if only --op and --type.
  std::map<std::string, std::string> text;

  // Such as "shape=8x3,3 qa=0.5,3". Empty if it only selects cells.
  std::string pins_text(const char* separator) const;
};

// Gives each entry of the cases file that `ops` and `types` select. Without a file it gives one own
// case for the other options, whose pins may be empty. Throws `Error` on bad input, or if nothing
// is selected.
std::vector<OwnCase> select_own_cases(const std::vector<std::string>& ops,
                                      const std::vector<std::string>& types,
                                      const OwnCaseRequest& options);

}  // namespace ew
