#include "reference/tensor.hpp"

#include "reference/scalar.hpp"

namespace ew::reference {

Status run(const Problem& problem, const Buffers& buffers, Range range) {
  if (const char* refusal = BufferRules(problem).refusal(buffers, range)) return invalid(refusal);
  for_each_position(problem, range, [&](const Position& at) {
    const Bits result = evaluate(problem, read_operands(problem, buffers, at));
    write_bits(problem.cell.out, buffers.out, at.out, result);
  });
  return {};
}

}  // namespace ew::reference
