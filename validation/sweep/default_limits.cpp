#include "validation/sweep/default_limits.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "validation/process/child.hpp"

namespace ew {
namespace {

// A worker holds about this much for each element of a case, with the data, their places, the
// results and a copy of each tensor.
constexpr std::int64_t kBytesPerElement = 128;

}  // namespace

Result<SweepLimits> default_limits(std::int64_t elements, std::int64_t ram_bytes, int cores) {
  const std::int64_t bytes = std::max<std::int64_t>(kBytesPerElement * elements, 1);
  if (bytes > ram_bytes) {
    return invalid(fmt::format("checking {} elements takes {} MiB, and this machine has {} MiB",
                               elements, bytes >> 20, ram_bytes >> 20));
  }
  return SweepLimits{static_cast<int>(std::clamp<std::int64_t>(ram_bytes / 2 / bytes, 1, cores)),
                     timeout_for(elements)};
}

}  // namespace ew
