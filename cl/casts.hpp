// The constants of the casts.
#pragma once

#include "cl/method.hpp"

namespace ew::opencl {

// These are for device/cast.cl.
Arguments cast_limits(const ListedOp& op, const Problem& problem);

// These are for device/requantize.cl.
Arguments cast_scales(const ListedOp& op, const Problem& problem);

}  // namespace ew::opencl
