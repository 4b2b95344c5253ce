// The rules that a run's buffers must meet.
#pragma once

#include "cl/launch.hpp"
#include "core/buffers.hpp"

namespace ew::opencl {

// Finds where each tensor lies, also when it is in a sub-buffer. It refuses what `rules` would
// refuse in host memory, and any tensor that is not within a buffer of `context`. Slots of `inputs`
// past the op's last input are ignored. Like the Khronos bindings, it throws.
Result<Placements> place(const khronos::Context& context, const BufferRules& rules,
                         const PerInput<ClTensor>& inputs, ClTensor out);

}  // namespace ew::opencl
