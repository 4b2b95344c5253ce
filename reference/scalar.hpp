// What a cell gives for one element: the op's formula from its record, and the rules of the types
// around it. The floating-point mode must be the default one.
#pragma once

#include "reference/ops/record.hpp"

namespace ew::reference {

// The operands as real numbers. Quantized ones are left as codes.
Reals to_reals(const Cell& cell, const Operands& operands);

// The op's exact result on an integer cell, before the overflow policy applies.
ExactInteger exact_result(const Cell& cell, const Operands& operands);

double dequantize(double code, Quantization quantization);

// Rounds to the nearest whole number. The mode decides ties.
double round_to_whole(double value, Rounding rounding);

// A quantized cell's result in output steps, before it is rounded.
double unrounded_steps(const Problem& problem, const Operands& operands);

// The output element for these input elements.
Bits evaluate(const Problem& problem, const Operands& operands);

}  // namespace ew::reference
