// How far a float result is from the true value of an approximate op.
#pragma once

#include "core/problem.hpp"

namespace ew::reference {

// The strict contract's bound for a float type.
constexpr double strict_ulp_bound(Type type) { return type == Type::f32 ? 2 : 1; }

// Any NaN matches any NaN, and -0 differs from +0.
bool same_value(double x, double y);

// The spacing of `type` at `value`, which is finite and not zero.
double ulp(Type type, double value);

// |got - truth| / ulp(truth). Infinite where no bound would excuse `got`: the wrong sign, a stray
// NaN, or anything but the rounded truth where that is NaN, zero or past the type's range.
double ulp_error(Type type, double got, double truth);

// The error of an approximate cell's result. Infinite too if it misses an exact 1 that is required.
double approximation_error(const Cell& cell, double a, double b, double got);

}  // namespace ew::reference
