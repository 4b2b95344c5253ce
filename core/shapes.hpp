// Arithmetic on shapes and strides.
#pragma once

#include <string>

#include "ew/operation.hpp"

namespace ew {

// "[2,3]".
std::string to_string(const Shape& shape);

// Row-major strides. The shape must have passed `check_layout`.
Strides contiguous_strides(const Shape& shape);

// Refuses a rank over the limit, negative extents and strides, and sizes that overflow 64 bits.
Status check_layout(const TensorInfo& tensor);

// NumPy's broadcasting.
Result<Shape> broadcast(const Shape& a, const Shape& b);

// The functions below take valid tensors whose strides are filled in.

// The tensor's strides on the axes of `shape`, to which it broadcasts: 0 wherever it has extent 1.
Strides broadcast_strides(const TensorInfo& tensor, const Shape& shape);

// Bytes from the tensor's first to its last; 0 if it is empty.
std::int64_t span_bytes(const TensorInfo& tensor);

// False only if each stride clears everything that the smaller ones reach.
bool may_overlap_itself(const TensorInfo& tensor);

}  // namespace ew
