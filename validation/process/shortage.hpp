// Tells a lack of memory or processes, which is no fault of a kernel, from a real failure.
#pragma once

#include <string_view>

namespace ew {

enum class Shortage { none, memory, processes };

// Tries whether this process can still get a fair amount of memory, and start this many threads.
// A signal handler may call it.
Shortage find_shortage(int threads);

// Such as "ran out of memory".
std::string_view describe(Shortage shortage);

}  // namespace ew
