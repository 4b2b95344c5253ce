// The rules for an op's `alpha` and for the bounds of a clamp.
#pragma once

#include "core/problem.hpp"

namespace ew {

// The nearest double.
inline double to_double(const Number& number) {
  return std::visit([](auto value) { return static_cast<double>(value); }, number);
}

// Checks the parameters, and gives them the values with which the cell computes. `alpha` gets its
// default. A bound becomes a whole number within an integer output's range, or else a double that
// is rounded to a float output's type, or to f32 for a quantized one.
Status complete_parameters(const Cell& cell, Parameters& parameters);

}  // namespace ew
