// The CPU library as back ends.
#pragma once

#include "ew/operator.hpp"
#include "validation/backends/backend.hpp"

namespace ew {

// Without an instruction set this is `auto`, which leaves the choice to the library.
BackendEntry cpu_backend(std::optional<Isa> isa, bool extensions);

}  // namespace ew
