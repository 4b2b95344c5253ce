// The rules that a run's buffers must meet.
#pragma once

#include "cl/launch.hpp"
#include "core/buffers.hpp"

namespace ew::opencl {

// Refuses what `rules` would in host memory, seeing through sub-buffers, and any tensor that is not
// within a buffer of `context`. For a unary op, pass `a` twice. Like the bindings, it throws.
Result<Placements> place(const khronos::Context& context, const BufferRules& rules,
                         const std::array<ClTensor, 3>& tensors);

}  // namespace ew::opencl
