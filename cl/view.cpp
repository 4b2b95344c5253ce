#include "cl/view.hpp"

#include <algorithm>
#include <bit>

#include "core/shapes.hpp"

namespace ew::opencl {
namespace {

// Sets the multiplier that replaces division by the extent, by the method of Granlund and
// Montgomery. The extent is at least 2.
void set_reciprocal(Axis& axis) {
  axis.shift = std::bit_width(axis.extent - 1) - 1;
  // This long division gives 2^(64 + shift) / extent, rounded up.
  std::uint64_t remainder = std::uint64_t{1} << axis.shift;
  std::uint64_t quotient = 0;
  for (int bit = 0; bit < 64; ++bit) {
    remainder *= 2;
    quotient = 2 * quotient + (remainder >= axis.extent ? 1 : 0);
    if (remainder >= axis.extent) remainder -= axis.extent;
  }
  axis.reciprocal = quotient + (remainder != 0 ? 1 : 0);
  axis.short_reciprocal = static_cast<std::uint32_t>((axis.reciprocal - 1) >> 32U) + 1;
}

Access best_access(const View& view, std::size_t size, std::size_t lanes) {
  const Axis& row = view.axes[0];
  const bool one_row = view.outermost == 0;
  if (!one_row && row.extent % lanes != 0) {
    const bool repeats = view.outermost == 1 && view.axes[1].stride == 0;
    // Narrow elements are kept in 8 bytes. A vector has so few of the widest that they are walked.
    const bool fits = size == 4 ? row.extent < 1024 : row.extent * size <= 8;
    return repeats && fits ? Access::pattern : Access::walk;
  }
  if (row.stride == 0) return Access::splat;
  if (row.stride != size) return Access::walk;
  if (one_row) return Access::dense;
  const auto aligned = [&](const Axis& axis) { return axis.stride % (lanes * size) == 0; };
  return std::all_of(view.axes.begin() + 1, view.axes.end(), aligned) ? Access::rows : Access::walk;
}

}  // namespace

View make_view(const TensorInfo& tensor, const Shape& shape, std::size_t lanes) {
  const std::size_t size = size_of(tensor.type);
  const Strides strides = broadcast_strides(tensor, shape);
  View view;
  std::uint32_t rank = 0;
  for (std::size_t i = shape.size(); i-- > 0;) {
    if (shape[i] <= 1) continue;
    const Axis axis{static_cast<std::uint64_t>(shape[i]),
                    static_cast<std::uint64_t>(strides[i]) * size};
    Axis& inner = view.axes[view.outermost];
    if (rank > 0 && axis.stride == inner.stride * inner.extent) {
      inner.extent *= axis.extent;
    } else {
      view.outermost = rank++;
      view.axes[view.outermost] = axis;
    }
  }
  std::for_each_n(view.axes.begin(), view.outermost, set_reciprocal);
  view.to_next_row = view.axes[1].stride - (view.axes[0].extent - 1) * view.axes[0].stride;
  // The device finds rows from a 31-bit count of half vectors, which covers an output of 16 GiB. In
  // a larger one it walks the tensor.
  const bool far = view.outermost > 0 && element_count(shape) / (lanes / 2) > INT32_MAX;
  view.access = far ? Access::walk : best_access(view, size, lanes);
  return view;
}

}  // namespace ew::opencl
