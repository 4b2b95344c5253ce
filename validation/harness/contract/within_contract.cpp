#include "validation/harness/contract/within_contract.hpp"

#include <fmt/format.h>

#include "validation/judge/contract_scales.hpp"

namespace ew {
namespace {

FixedScales fixed_by(const Pins& pins) {
  FixedScales fixed{.out = pins.out_scale.has_value()};
  for (std::size_t i = 0; i < kMaxInputs; ++i) fixed.inputs[i] = pins.input_scales[i].has_value();
  return fixed;
}

}  // namespace

Status check_covered(const Contract& contract, const Case& test) {
  if (test.values == Values::constant &&
      !covers(contract.of(test.cell), test.cell, test.constant)) {
    return invalid(fmt::format("nothing could be checked: {} says nothing of this case's inputs",
                               contract.name));
  }
  return check_scales(contract, test.cell, test.quantizations);
}

Status check_covered(const Contract& contract, const Cell& cell, const Pins& pins) {
  Case test = pinned({cell}, pins);
  if (confine_scales(contract.of(cell), test, fixed_by(pins))) return {};
  return check_scales(contract, cell, test.quantizations);
}

CaseList within_contract(const Contract& contract, const Pins& pins, CaseList list) {
  const FixedScales fixed = fixed_by(pins);
  for (Case& test : list.cases) {
    const Terms& terms = contract.of(test.cell);
    if (confine_scales(terms, test, fixed)) continue;
    // These are the scales that `check_covered` has found to fit.
    test.quantizations = pinned({test.cell}, pins).quantizations;
    confine_scales(terms, test, fixed);
  }
  return list;
}

void keep_replayable(const Contract& contract, Finding& finding) {
  Result<Case> test = parse_case(finding.case_id);
  if (!test || check_covered(contract, *test)) return;
  const Terms& terms = contract.of(test->cell);
  confine_scales(terms, *test);
  if (test->values == Values::constant) confine(terms, test->cell, {&test->constant, 1});
  finding.case_id = case_id(*test);
}

}  // namespace ew
