// An operation after validation: what the reference and every back end are given.
#pragma once

#include "core/cells.hpp"
#include "ew/operation.hpp"

namespace ew {

// Strides are filled in, and tensors that are not quantized have the default quantization.
struct Problem {
  Cell cell;
  Rounding rounding = Rounding::half_even;
  TensorInfo a;
  TensorInfo b;  // For a unary op: a copy of `a`, with no buffer of its own.
  TensorInfo out;

  bool unary() const { return is_unary(cell.op); }
  Range all() const { return {0, element_count(out.shape)}; }
};

// Validates the operation and infers its output.
Result<Problem> resolve(const Operation& operation);

// The operation that resolves to `problem`.
Operation to_operation(const Problem& problem);

}  // namespace ew
