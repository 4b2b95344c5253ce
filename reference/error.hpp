// How far a float result is from the true value of an approximate op.
#pragma once

#include "core/element.hpp"
#include "core/problem.hpp"

namespace ew::reference {

// The strict contract's bound for a float cell. It is 0 if the op is exact.
double strict_ulp_bound(const Cell& cell);

// Any NaN matches any NaN, and -0 differs from +0.
bool same_value(double x, double y);

// The spacing of `type` at `value`, which is finite and not zero.
double ulp(Type type, double value);

// |got - truth| / ulp(truth). Infinite where no bound would excuse `got`: the wrong sign, a stray
// NaN, or anything but the rounded truth where that is NaN, zero or past the type's range.
double ulp_error(Type type, double got, double truth);

// The error of an approximate cell's result. It is also infinite if the op has to be exact for
// these operands and is not, or if the result is outside the op's range.
double approximation_error(const Problem& problem, const Operands& operands, double got);

}  // namespace ew::reference
