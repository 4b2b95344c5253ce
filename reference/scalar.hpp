// What each op means for one element. Values are stored values (see core/element.hpp), and the
// floating-point mode must be the default one.
#pragma once

#include "core/problem.hpp"

namespace ew::reference {

// The op on real numbers, in f64. For an approximate op this is its true value. A comparison
// gives 255 or 0, and a unary op ignores `y`.
double real_op(Op op, double x, double y);

double dequantize(double code, Quantization quantization);

// To the nearest whole number; the mode decides ties.
double round_to_whole(double value, Rounding rounding);

// A quantized cell's result in output steps, before it is rounded.
double unrounded_steps(const Problem& problem, double a, double b);

// The output element for these input elements.
double evaluate(const Problem& problem, double a, double b);

}  // namespace ew::reference
