#include "datasets/case_maker.hpp"

#include <algorithm>

#include "core/shapes.hpp"
#include "datasets/parameter_sets.hpp"
#include "datasets/quantizations.hpp"

namespace ew {
namespace {

// Periods are prime, so that no index which is off by a power of two finds the same data. The long
// one has room for every pair of special values, and the short one keeps a square tile small.
constexpr std::int64_t kLongPeriod = 251, kShortPeriod = 13;
constexpr std::int64_t kMostWithoutPeriod = 400;

}  // namespace

CaseMaker::CaseMaker(const Cell& cell, const Capabilities& capabilities)
    : capabilities_(capabilities), plain_{cell} {
  // Two unrelated values are hardly ever equal, so the output would be the same everywhere.
  const bool tests_equality = cell.op == Op::equal || cell.op == Op::not_equal;
  if (tests_equality) plain_.values = Values::whole;
  if (needs_parameters(cell.op)) plain_.parameters = parameter_sets(cell, {}).front();
  if (!has_scales(cell)) return;
  Random random(mix(0, cell));
  plain_.quantizations = draw_quantizations(
      cell, tests_equality ? QuantizationKind::equal : QuantizationKind::realistic, random);
  fit_to(capabilities, plain_);
}

Case CaseMaker::make(const InputShapes& shapes) const {
  Case test = plain_;
  const Shape out = output_shape(shapes).value();
  test.shapes = is_binary() ? shapes : InputShapes{out};
  if (cell().op == Op::select && shapes[2].empty()) test.shapes[2] = out;
  const std::int64_t count = element_count(out);
  if (count > kMostWithoutPeriod) {
    const auto long_axes =
        std::ranges::count_if(out, [](std::int64_t extent) { return extent > 3; });
    test.period = long_axes > 1 ? kShortPeriod : kLongPeriod;
  }
  // A comparison of a few elements is often right by chance.
  if ((is_comparison(cell().op) || cell().out == Type::boolean) && count > 0)
    test.rounds += 16 / count;
  return test;
}

void CaseMaker::add_if_taken(Case test, std::vector<Case>& cases) const {
  const bool broadcasts = test.shapes != same_shapes(cell(), test.shapes[0]);
  const bool taken = (capabilities_.broadcasts || !broadcasts) &&
                     (capabilities_.strides || test.layouts == Layouts{}) &&
                     (capabilities_.in_place || !test.in_place) &&
                     (capabilities_.threads || test.threads == 1);
  const bool valid = (!test.in_place || can_run_in_place(cell(), test.shapes, *test.in_place)) &&
                     (!test.same_inputs || (is_binary() && cell().a() == cell().b()));
  if (!taken || !valid) return;
  fit_to(capabilities_, test);
  cases.push_back(std::move(test));
}

void CaseMaker::add_both_ways(Case test, std::vector<Case>& cases) const {
  add_if_taken(test, cases);
  if (!is_binary() || test.shapes[0] == test.shapes[1]) return;
  std::swap(test.shapes[0], test.shapes[1]);
  std::swap(test.layouts.inputs[0], test.layouts.inputs[1]);
  if (test.in_place) test.in_place = 1 - *test.in_place;
  add_if_taken(std::move(test), cases);
}

}  // namespace ew
