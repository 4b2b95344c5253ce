// How the kernel reaches one tensor. device/views.cl has the same types.
#pragma once

#include <array>
#include <cstdint>

#include "ew/operation.hpp"

namespace ew::opencl {

enum class Access : std::uint32_t {
  dense,  // One wide load or store, at the output's own index.
  rows,   // One wide load or store, since every vector lies aligned within a row.
  splat,  // One element, which the whole vector shares.
  walk,   // Element by element.
};

struct Axis {
  std::uint64_t extent = 1;
  std::uint64_t stride = 0;  // In bytes.
  // For any n < 2^63, n / extent is the high half of n * reciprocal, shifted right.
  std::uint64_t reciprocal = 0;
  std::uint32_t shift = 0;
  std::uint32_t short_reciprocal = 0;  // The same for n < 2^31, in 32 bits.
};

struct View {
  std::uint64_t offset = 0;       // In bytes.
  std::uint64_t to_next_row = 0;  // From a row's last element, modulo 2^64.
  Access access = Access::walk;
  std::uint32_t outermost = 0;
  std::array<Axis, kMaxRank> axes = {};  // Innermost first, merged wherever this tensor allows.
};

// The tensor, broadcast to `shape`, in vectors of `lanes` elements, if its start is aligned to one.
View make_view(const TensorInfo& tensor, const Shape& shape, std::size_t lanes);

}  // namespace ew::opencl
