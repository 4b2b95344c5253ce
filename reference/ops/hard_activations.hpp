// Generators of hard inputs for the activation functions. Each draws tiny values, huge ones, both
// tails, and the points at which implementations change their formula.
#pragma once

#include "core/problem.hpp"
#include "reference/ops/float_format.hpp"

namespace ew::hard_activations {

// For tanh and erf, which reach 1 within a few units.
Operands saturating(const FloatFormat& f, Random& random);

// For the functions of exp(x), which overflows, turns subnormal and vanishes within their domain.
Operands logistic(const FloatFormat& f, Random& random);

// For the two forms of gelu, whose negative tail falls as exp(-x^2 / 2) or faster.
Operands gaussian(const FloatFormat& f, Random& random);

// For hard_swish, which has its corners at -3 and 3.
Operands around_three(const FloatFormat& f, Random& random);

// Values at and next to the bounds of the problem's clamp, for floats and integers alike.
Operands near_bounds(const Problem& problem, Random& random);

}  // namespace ew::hard_activations
