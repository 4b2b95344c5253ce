// The reference on plain numbers, which tests read more easily than bit patterns.
#pragma once

#include "reference/scalar.hpp"

namespace ew {

inline Operands operands_of(const Cell& cell, double a, double b) {
  return {from_real(cell.a(), a), from_real(cell.b(), b)};
}

inline double evaluate_numbers(const Problem& problem, double a, double b) {
  return to_real(problem.cell.out, reference::evaluate(problem, operands_of(problem.cell, a, b)));
}

}  // namespace ew
