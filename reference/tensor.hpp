// The reference on whole tensors: broadcasting and strides, one element at a time.
#pragma once

#include <algorithm>

#include "core/buffers.hpp"
#include "core/shapes.hpp"

namespace ew::reference {

// Where one output element and its inputs are, in elements from each tensor's first.
struct Position {
  std::int64_t index = 0;  // Flat and row-major.
  std::int64_t a = 0;
  std::int64_t b = 0;
  std::int64_t out = 0;
};

// Calls `visit(Position)` for each output element of the range, in order.
template <class Visit>
void for_each_position(const Problem& problem, Range range, Visit visit) {
  const Shape& shape = problem.out.shape;
  const Strides a = broadcast_strides(problem.a, shape);
  const Strides b = broadcast_strides(problem.b, shape);
  const Strides& out = problem.out.strides;
  if (shape.empty() && range.begin < range.end) return visit(Position{});

  for (std::int64_t index = range.begin; index < range.end;) {
    Position start{index};
    std::int64_t rest = index;
    for (std::size_t axis = shape.size(); axis-- > 0; rest /= shape[axis]) {
      const std::int64_t coordinate = rest % shape[axis];
      start.a += coordinate * a[axis];
      start.b += coordinate * b[axis];
      start.out += coordinate * out[axis];
    }
    const std::int64_t length = std::min(shape.back() - index % shape.back(), range.end - index);
    for (std::int64_t i = 0; i < length; ++i) {
      visit(Position{index + i, start.a + i * a.back(), start.b + i * b.back(),
                     start.out + i * out.back()});
    }
    index += length;
  }
}

// Computes the range of the output. Refuses the buffers that `BufferRules` refuses.
Status run(const Problem& problem, const Buffers& buffers, Range range);

inline Status run(const Problem& problem, const Buffers& buffers) {
  return run(problem, buffers, problem.all());
}

}  // namespace ew::reference
