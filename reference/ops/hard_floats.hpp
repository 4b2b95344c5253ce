// Generators of hard float inputs, for the ops' records to choose from.
#pragma once

#include "reference/ops/float_format.hpp"

namespace ew::hard_floats {

// Sums that are ties or nearly so, and differences that cancel.
Operands sums(const FloatFormat& f, Random& random);

// Products, and quotients, that are ties or lie at an edge of the type's range.
Operands products(const FloatFormat& f, Random& random);
Operands quotients(const FloatFormat& f, Random& random);

// Two values of any size whose magnitudes are equal or adjacent.
Operands neighbours(const FloatFormat& f, Random& random);

// One value of any size and either sign.
Operands any_size(const FloatFormat& f, Random& random);

// Values at and next to a whole number and a half.
Operands halves(const FloatFormat& f, Random& random);

// Values at and next to a whole number, up to where every value is whole.
Operands whole_numbers(const FloatFormat& f, Random& random);

// Values whose square root is nearly a tie, and values whose square is at an edge of the range.
Operands squares(const FloatFormat& f, Random& random);
Operands square_roots(const FloatFormat& f, Random& random);

// Arguments of atan that are tiny or huge, or near the points at which its argument is reduced.
Operands tangents(const FloatFormat& f, Random& random);

// Arguments of exp that are tiny, that lie where range reduction changes its step, or whose result
// is at an edge of the type's range.
Operands exponents(const FloatFormat& f, Random& random);

// Positive values near 1, and near the points at which roots and logarithms split a binade.
Operands binade_splits(const FloatFormat& f, Random& random);

// Angles near a multiple of pi / 2, and huge ones.
Operands angles(const FloatFormat& f, Random& random);

// Bases and exponents whose power lies anywhere in the type's range, or at an edge of it.
Operands powers(const FloatFormat& f, Random& random);

// 2^20 bases over every binade, each with 256 exponents that span the type's range.
Operands power_grid(const FloatFormat& f, std::int64_t index);

}  // namespace ew::hard_floats
