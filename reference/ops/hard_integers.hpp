// Generators of hard integer inputs, for the ops' records to choose from.
#pragma once

#include "core/element.hpp"
#include "core/problem.hpp"
#include "support/random.hpp"

namespace ew::hard_integers {

// Each of these gives pairs whose result is at or next to a limit of the output's type.
Operands sums(const Problem& problem, Random& random);
Operands differences(const Problem& problem, Random& random);
Operands products(const Problem& problem, Random& random);
Operands squared_differences(const Problem& problem, Random& random);

// Quotients that are whole or nearly so. They show a reciprocal that is not exact enough.
Operands quotients(const Problem& problem, Random& random);

// Two values that stand for equal or adjacent quantities.
Operands neighbours(const Problem& problem, Random& random);

// Random bit patterns and single bits, for inputs of any type.
Operands any_bits(const Problem& problem, Random& random);

}  // namespace ew::hard_integers
