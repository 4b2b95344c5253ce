// The back end `opencl`: the library in cl/, on copies of the host's tensors.
#pragma once

#include "validation/backends/builtin.hpp"

namespace ew {

BackendEntry opencl_backend(const BackendSettings& settings);

}  // namespace ew
