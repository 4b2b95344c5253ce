// The reference on whole tensors: broadcasting and strides, one element at a time.
#pragma once

#include <algorithm>

#include "core/buffers.hpp"
#include "core/element.hpp"
#include "core/shapes.hpp"

namespace ew::reference {

// Where one output element and its inputs are, in elements from each tensor's first.
struct Position {
  std::int64_t index = 0;  // Flat and row-major.
  PerInput<std::int64_t> inputs = {};
  std::int64_t out = 0;
};

// Calls `visit(Position)` for each output element of the range, in order.
template <class Visit>
void for_each_position(const Problem& problem, Range range, Visit visit) {
  const Shape& shape = problem.out.shape;
  if (shape.empty() && range.begin < range.end) return visit(Position{});

  // How far each tensor moves with one step along each axis.
  std::array<Position, kMaxRank> steps;
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    steps[axis].out = problem.out.strides[axis];
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const Strides strides = broadcast_strides(problem.inputs[i], shape);
    for (std::size_t axis = 0; axis < shape.size(); ++axis) steps[axis].inputs[i] = strides[axis];
  }
  const auto advance = [](Position& at, const Position& step, std::int64_t times) {
    for (std::size_t i = 0; i < kMaxInputs; ++i) at.inputs[i] += times * step.inputs[i];
    at.out += times * step.out;
  };

  for (std::int64_t index = range.begin; index < range.end;) {
    Position at{index};
    std::int64_t rest = index;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      advance(at, steps[axis], rest % shape[axis]);
    }
    const Position along_row = steps[shape.size() - 1];
    index += std::min(shape.back() - index % shape.back(), range.end - index);
    visit(at);
    while (++at.index < index) {
      advance(at, along_row, 1);
      visit(at);
    }
  }
}

inline Operands read_operands(const Problem& problem, const Buffers& buffers, const Position& at) {
  Operands operands = {};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    operands[i] = read_bits(problem.inputs[i].type, buffers.inputs[i], at.inputs[i]);
  }
  return operands;
}

// Computes the range of the output. Refuses the buffers that `BufferRules` refuses.
Status run(const Problem& problem, const Buffers& buffers, Range range);

inline Status run(const Problem& problem, const Buffers& buffers) {
  return run(problem, buffers, problem.all());
}

}  // namespace ew::reference
