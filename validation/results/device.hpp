// The machine that this process runs on.
#pragma once

#include "validation/results/results.hpp"

namespace ew {

// Everything but the label.
Device describe_device();

// The cores that this process may use.
int usable_cores();

}  // namespace ew
