// Finds memory that a back end takes again and again and never gives back.
#pragma once

#include <cstdint>
#include <functional>

namespace ew {

// Returns about how many bytes each call leaks, or 0. A cache or a pool fills up at some point, so
// it is a leak only if memory keeps growing through thousands of calls. A call returns false to say
// that it has failed.
std::int64_t bytes_leaked_by(const std::function<bool()>& call);

}  // namespace ew
