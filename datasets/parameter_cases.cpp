#include "datasets/parameter_cases.hpp"

#include "datasets/parameter_sets.hpp"
#include "datasets/path_cases.hpp"
#include "datasets/shape_sets.hpp"

namespace ew {

std::vector<Case> parameter_cases(const CaseMaker& maker) {
  const bool fused = !needs_parameters(maker.cell().op);
  const std::vector<Parameters> sets =
      parameter_sets(maker.cell(), maker.vector(1).quantizations.out);
  std::vector<Case> cases;
  if (sets.empty() || (fused && !maker.capabilities().clamps)) return cases;
  const auto add = [&](Case test, const Parameters& set) {
    test.parameters.alpha = set.alpha;
    test.parameters.clamp = set.clamp;
    maker.add_if_taken(std::move(test), cases);
  };
  for (const Parameters& set : sets) {
    for (const Values values : {Values::ordinary, Values::special, Values::hard}) {
      Case test = maker.vector(147);  // It has room for every pair of special values.
      test.values = values;
      test.parameters.rounding =
          is_quantized(test.cell.out) ? static_cast<Rounding>(cases.size() % 3) : Rounding();
      add(test, set);
    }
  }
  if (!fused) return cases;

  // A library has a loop for each form of broadcast, and each loop has to apply the bounds.
  for (std::size_t form = 0; form < kForms; ++form) {
    for (const Values values : {Values::ordinary, Values::special}) {
      Case test = maker.make(shapes_in_form(static_cast<Form>(form), {3, 67}));
      test.values = values;
      for (const Parameters& set : std::span(sets).first(2)) add(test, set);
    }
  }
  for (std::int64_t length = 1; length <= 17; ++length) {
    Case test = maker.vector(length);
    test.rounds = 1 + 16 / length;
    add(test, sets.front());
  }
  for (const Case& test : mixed_cases(maker, 1)) add(test, sets[cases.size() % 3]);
  add(first_case(maker), sets.front());
  return cases;
}

}  // namespace ew
