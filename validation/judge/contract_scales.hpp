// A contract's limits on quantization. Its `scale` limits the scale of every quantized tensor. Its
// `scale_ratio` limits each input's scale divided by the output's. For `mul` the ratio is the
// product of the inputs' scales divided by the output's, and for a comparison it is a's over b's.
#pragma once

#include "datasets/case.hpp"
#include "validation/judge/contract.hpp"

namespace ew {

// The scales that may not be moved.
struct FixedScales {
  PerInput<bool> inputs = {};
  bool out = false;
};

// Whether the contract speaks of these scales. It is true of any cell that is not quantized.
bool covers_scales(const Terms& terms, const Cell& cell, const Quantizations& quantizations);
bool covers_scales(const Terms& terms, const Problem& problem);

// The same, but it names the scale or the ratio that is out of range.
Status check_scales(const Contract& contract, const Cell& cell, const Quantizations& quantizations);
Status check_scales(const Contract& contract, const Problem& problem);

// Moves the case's scales into the contract's ranges, and leaves alone those that are there. It
// moves them by powers of two where it can, and all together, so that ties stay ties. Returns
// false, and changes nothing, if no scales that include the fixed ones are in range.
bool confine_scales(const Terms& terms, Case& test, const FixedScales& fixed = {});

}  // namespace ew
