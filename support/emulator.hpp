// A test of the emulator that this process may be running under.
#pragma once

#include "ew/status.hpp"

namespace ew {

// The status is `Code::unavailable` if the CPU computes an SVE instruction wrongly, as QEMU does at
// some vector lengths. Correct kernels would then fail.
Status check_sve_emulation();

}  // namespace ew
