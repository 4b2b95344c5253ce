// The workers and the time that a sweep gets, unless the user says otherwise.
#pragma once

#include <cstdint>

#include "ew/status.hpp"

namespace ew {

struct SweepLimits {
  int jobs = 1;
  double timeout = 0;
};

// Chooses limits for cases of up to `elements`. It refuses cases that even one worker could not
// hold, since a worker that the system killed for its memory would pass for a crash of the back
// end.
Result<SweepLimits> default_limits(std::int64_t elements, std::int64_t ram_bytes, int cores);

}  // namespace ew
