// Keeps a run's cases to those that its contract speaks of.
#pragma once

#include "datasets/own_cases.hpp"
#include "validation/judge/contract.hpp"
#include "validation/results/results.hpp"

namespace ew {

// Refuses a case that the user gave, if the contract would not judge it as it is.
Status check_covered(const Contract& contract, const Case& test);

// Refuses pins that no case of the cell can have under the contract.
Status check_covered(const Contract& contract, const Cell& cell, const Pins& pins);

// Moves the scales that are not pinned into the contract's ranges.
CaseList within_contract(const Contract& contract, const Pins& pins, CaseList list);

// Shrinking may take a finding's case outside the contract. This moves it back, so that it can be
// replayed.
void keep_replayable(const Contract& contract, Finding& finding);

}  // namespace ew
