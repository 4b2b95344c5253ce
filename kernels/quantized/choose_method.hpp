// Choosing how to compute a cell, from its scales, its clamp and the kernels that a target has.
#pragma once

#include <variant>

#include "core/problem.hpp"
#include "kernels/quantized/prepare.hpp"
#include "kernels/target.hpp"

namespace ew::cpu {

using MethodParams =
    std::variant<float, Table, RequantizeParams, Quantizations, Estimate8Params, Estimate16Params,
                 FixedPointParams, LongMultiplyParams, FixedPoint16SumParams, FixedPoint16MulParams,
                 VerifiedMulParams, VerifiedMinMaxParams, VerifiedEstimateParams, ScaleRatioParams>;

struct MethodChoice {
  Cell cell;  // This is the problem's own cell, or an integer cell that gives the same codes.
  Method method = kPlain;
  MethodParams params = {};
  std::optional<ClampParams> clamp = {};  // It is set if the clamped form of the kernel is to run.
};

// Whether the target has a kernel for the cell, by any method.
bool has_kernel(const Target& target, const Cell& cell);

// Returns the fastest method that is exact. `base` must have a kernel for the problem's cell.
MethodChoice choose_method(const Problem& problem, const Target& base);

}  // namespace ew::cpu
