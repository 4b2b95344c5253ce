// The CPU library as back ends.
#pragma once

#include "ew/operator.hpp"
#include "validation/backends/backend.hpp"

namespace ew {

BackendEntry cpu_backend(Isa isa, bool extensions);

}  // namespace ew
