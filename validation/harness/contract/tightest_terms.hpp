// Searches for the tightest terms that a kernel meets in one cell. It starts from the loosest
// terms, and takes back each allowance that sweeps show the kernel not to need.
#pragma once

#include <functional>

#include "validation/judge/contract.hpp"
#include "validation/results/results.hpp"

namespace ew {

// The sweeps that the search may ask for. A sample is one list of cases with its seed, and the
// first one is the quickest.
struct Trials {
  std::size_t samples = 1;
  // Returns a result for each back end that has the cell, or none if the terms leave no case.
  std::function<std::vector<BackendResult>(const Terms&, std::size_t sample)> sweep;
  bool has_oracle = false;
};

// Whether terms could excuse the finding, if only by keeping some inputs from the kernel.
bool depends_on_terms(const Finding& finding);

struct TightestTerms {
  std::optional<Terms> terms;  // There are none if the kernel breaks even the loosest terms.
  // What the last sweeps found under those terms, or else under `strict`.
  std::vector<BackendResult> remaining;
};

TightestTerms find_tightest_terms(const Cell& cell, const Trials& trials);

}  // namespace ew
