#include "reference/tensor.hpp"

#include "core/element.hpp"
#include "reference/scalar.hpp"

namespace ew::reference {

Status run(const Problem& problem, const Buffers& buffers, Range range) {
  if (const char* refusal = BufferRules(problem).refusal(buffers, range)) return invalid(refusal);
  const Cell& cell = problem.cell;
  for_each_position(problem, range, [&](const Position& at) {
    const double a = read_element(cell.a, buffers.a, at.a);
    const double b = problem.unary() ? 0 : read_element(cell.b, buffers.b, at.b);
    write_element(cell.out, buffers.out, at.out, evaluate(problem, a, b));
  });
  return {};
}

}  // namespace ew::reference
