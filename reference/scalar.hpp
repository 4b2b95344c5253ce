// What a cell gives for one element: the op's formula from its record, and the rules of the types
// around it. The floating-point mode must be the default one.
#pragma once

#include "reference/ops/record.hpp"

namespace ew::reference {

// The real numbers for which the operands stand.
Reals to_reals(const Problem& problem, const Operands& operands);

// The op's formula on a float or quantized cell, before it is rounded to the output's type.
double real_result(const Problem& problem, const Operands& operands);

// The op's exact result on an integer cell, before the overflow policy applies.
ExactInteger exact_result(const Cell& cell, const Operands& operands);

double dequantize(double code, Quantization quantization);

// Rounds to the nearest whole number. The mode decides ties.
double round_to_whole(double value, Rounding rounding);

// A quantized cell's result in output steps, before it is rounded.
double unrounded_steps(const Problem& problem, const Operands& operands);

// The low and the high bound of a problem that has a clamp, as elements of its output.
std::pair<Bits, Bits> clamp_bounds(const Problem& problem);

// The output element for these input elements.
Bits evaluate(const Problem& problem, const Operands& operands);

}  // namespace ew::reference
