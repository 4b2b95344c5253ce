#include "reference/compare.hpp"

#include "core/element.hpp"
#include "reference/error.hpp"
#include "reference/scalar.hpp"
#include "reference/tensor.hpp"

namespace ew::reference {

Comparison compare(const Problem& problem, const Buffers& buffers, Range range, double true_value) {
  const Cell& cell = problem.cell;
  Comparison comparison;
  for_each_position(problem, range, [&](const Position& at) {
    Sample sample{at.index, read_element(cell.a, buffers.a, at.a),
                  problem.unary() ? 0 : read_element(cell.b, buffers.b, at.b)};
    sample.expected = evaluate(problem, sample.a, sample.b);
    if (is_comparison(cell.op) && sample.expected != 0) sample.expected = true_value;
    sample.got = read_element(cell.out, buffers.out, at.out);

    bool conforms = same_value(sample.got, sample.expected);
    if (is_approximate(cell)) {
      sample.error = approximation_error(cell, sample.a, sample.b, sample.got);
      conforms = sample.error <= strict_ulp_bound(cell.out);
      if (!comparison.worst || sample.error > comparison.worst->error) comparison.worst = sample;
    }
    if (conforms) return;
    ++comparison.mismatches;
    if (comparison.first.size() < Comparison::kKept) comparison.first.push_back(sample);
  });
  return comparison;
}

}  // namespace ew::reference
