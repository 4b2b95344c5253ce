// What the libraries' `reshape` asks for.
#pragma once

#include "core/problem.hpp"

namespace ew {

// Returns the problem's operation with other shapes and strides. The entries for inputs that the
// op does not have are ignored.
inline Operation reshaped(const Problem& problem, const PerInput<Shape>& shapes,
                          const PerInput<Strides>& strides, const Strides& out_strides) {
  InputList<TensorInfo> inputs = problem.inputs;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    inputs[i].shape = shapes[i];
    inputs[i].strides = strides[i];
  }
  Operation operation =
      make_operation(problem.cell, inputs, to_operation(problem).out, problem.parameters);
  operation.out.shape.reset();
  operation.out.strides = out_strides;
  return operation;
}

}  // namespace ew
