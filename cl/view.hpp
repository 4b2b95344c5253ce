// How the kernel reaches one tensor. device/views.cl has the same types.
#pragma once

#include <array>
#include <cstdint>

#include "ew/operation.hpp"

namespace ew::opencl {

enum class Access : std::uint32_t {
  dense,    // One wide load or store, at the output's own index.
  rows,     // One wide load or store, since every vector lies aligned within a row.
  splat,    // One element, which the whole vector shares.
  walk,     // Element by element.
  pattern,  // The tensor is one short row, which repeats.
};

struct Axis {
  std::uint64_t extent = 1;
  std::uint64_t stride = 0;  // In bytes.
  // For any n < 2^63, n / extent is the high half of n * reciprocal, shifted right by `shift`.
  std::uint64_t reciprocal = 0;
  std::uint32_t shift = 0;
  std::uint32_t short_reciprocal = 0;  // It does the same for n < 2^31, in 32 bits.
};

struct View {
  std::uint64_t offset = 0;  // In bytes.
  // The bytes from the last element of a row to the first of the next, modulo 2^64.
  std::uint64_t to_next_row = 0;
  Access access = Access::walk;
  std::uint32_t outermost = 0;  // The index of the last axis that is in use.
  // They are innermost first, and merged wherever this tensor's strides allow.
  std::array<Axis, kMaxRank> axes = {};
};

// Returns the view of the tensor when it is broadcast to `shape` and taken in vectors of `lanes`
// elements. Its access assumes that the tensor starts on a vector boundary.
View make_view(const TensorInfo& tensor, const Shape& shape, std::size_t lanes);

}  // namespace ew::opencl
