// The workers and the time that a sweep gets, unless the user says otherwise.
#pragma once

#include <cstdint>

#include "ew/status.hpp"

namespace ew {

struct Allowance {
  int jobs = 1;
  double timeout = 0;
};

// For cases of up to `elements`. Refuses those that even one worker could not hold, since a worker
// that the system killed for its memory would pass for a crash of the back end.
Result<Allowance> allowance_for(std::int64_t elements, std::int64_t ram_bytes, int cores);

}  // namespace ew
