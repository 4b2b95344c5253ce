#include "kernels/plan/axis_order.hpp"

#include <algorithm>
#include <vector>

#include "core/shapes.hpp"

namespace ew::cpu {

std::optional<Problem> in_memory_order(const Problem& problem) {
  const TensorInfo& out = problem.out;
  if (element_count(out.shape) == 0) return std::nullopt;
  // An axis of one element has no place in the order.
  std::vector<std::size_t> axes;
  for (std::size_t axis = 0; axis < out.shape.size(); ++axis) {
    if (out.shape[axis] > 1) axes.push_back(axis);
  }
  const auto stride_of = [&](std::size_t axis) { return out.strides[axis]; };
  if (std::ranges::is_sorted(axes, std::greater(), stride_of)) return std::nullopt;
  std::ranges::sort(axes, std::greater(), stride_of);

  const auto reorder = [&](TensorInfo& tensor) {
    const Strides strides = broadcast_strides(tensor, out.shape);
    tensor.shape.clear();
    tensor.strides.clear();
    for (const std::size_t axis : axes) {
      tensor.shape.push_back(out.shape[axis]);
      tensor.strides.push_back(strides[axis]);
    }
  };
  Problem ordered = problem;
  for (TensorInfo& input : ordered.inputs) reorder(input);
  reorder(ordered.out);
  return ordered;
}

}  // namespace ew::cpu
