// What --op, --type, --shape, the op options and --cases select, for `run` and `bench` alike.
#pragma once

#include "datasets/own_cases.hpp"
#include "validation/harness/requests.hpp"
#include "validation/harness/selection/cases_file.hpp"

namespace ew {

struct OwnCase {
  std::string name;         // From the cases file; may be empty.
  std::vector<Cell> cells;  // There is at least one, and the pins are valid for each.
  Pins pins;
  // What was asked, under the keys of a cases file, for the results. Empty if only --op and --type.
  CaseText text;

  // Such as "shape=8x3,3 qa=0.5,3". Empty if it only selects cells.
  std::string pins_text(const char* separator) const;

  // The same case, with these op options wherever it has none of its own.
  OwnCase with_defaults(const CaseText& defaults) const;
};

struct OwnCases {
  std::vector<OwnCase> cases;
  std::optional<ModelCoverage> model = {};
};

// The cells that an entry of a cases file selects. Throws `Error` on bad input, or if there is
// none.
std::vector<Cell> cells_of_entry(const CaseText& text);

// Gives each entry of the cases file or the model that `ops` and `types` select. Without a file it
// gives one own case for the other options, whose pins may be empty. Throws `Error` on bad input,
// or if nothing is selected.
OwnCases select_own_cases(const std::vector<std::string>& ops,
                          const std::vector<std::string>& types, const OwnCaseRequest& options);

}  // namespace ew
