#include "support/bytes.hpp"

#include <unistd.h>

#include <algorithm>

namespace ew {

std::int64_t half_of_ram(const CgroupLimits& limits) {
  const double machine =
      static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  return static_cast<std::int64_t>(std::min(machine, limits.memory_bytes) / 2);
}

}  // namespace ew
