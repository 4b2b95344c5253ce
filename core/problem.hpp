// An operation after validation: what the reference and every back end are given.
#pragma once

#include "core/cells.hpp"
#include "ew/operation.hpp"

namespace ew {

// The options of an op that do not change which cell it belongs to.
struct Parameters {
  Rounding rounding = Rounding::half_even;
  std::optional<float> alpha = {};
  std::optional<Clamp> clamp = {};

  bool operator==(const Parameters&) const = default;
};

// Strides are filled in, and tensors that are not quantized have the default quantization.
// The parameters are as `complete_parameters` leaves them.
struct Problem {
  Cell cell = {};
  InputList<TensorInfo> inputs = {};
  TensorInfo out = {};
  Parameters parameters = {};

  // The first two inputs. For a unary op both are its one input.
  const TensorInfo& a() const { return inputs[0]; }
  const TensorInfo& b() const { return inputs[inputs.size() > 1 ? 1 : 0]; }

  // The range that covers the whole output.
  Range all() const { return {0, element_count(out.shape)}; }
};

// The public `Operation` names its inputs one by one. These two convert between that and a list.
InputList<TensorInfo> inputs_of(const Operation& operation);
Operation make_operation(const Cell& cell, const InputList<TensorInfo>& inputs,
                         const OutputSpec& out, const Parameters& parameters);

// Validates the operation and infers its output.
Result<Problem> resolve(const Operation& operation);

// The operation that resolves to `problem`.
Operation to_operation(const Problem& problem);

}  // namespace ew
