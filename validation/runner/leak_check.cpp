#include "validation/runner/leak_check.hpp"

#include <fcntl.h>
#include <malloc.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

#include "validation/memory/guarded_memory.hpp"

namespace ew {
namespace {

// The allocator counts a few freed blocks as in use, so fewer calls could hide a leak.
constexpr std::int64_t kFirstCalls = 16;
constexpr std::int64_t kLastCalls = 4096;
constexpr std::int64_t kLeastLeak = 4;

// Growth by this much in one go settles the matter, and must not go on.
constexpr std::int64_t kPlainLeakBytes = 64 << 20;

struct MemoryUse {
  std::int64_t heap, mapped;
};

// It allocates nothing itself.
MemoryUse memory_use() {
  std::array<char, 32> pages{};
  const int file = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
  const bool known = read(file, pages.data(), pages.size() - 1) > 0;
  close(file);
  const struct mallinfo2 heap = mallinfo2();
  return {static_cast<std::int64_t>(heap.uordblks + heap.hblkhd),
          known ? std::strtoll(pages.data(), nullptr, 10) * static_cast<std::int64_t>(page_bytes())
                : 0};
}

}  // namespace

std::int64_t bytes_leaked_by(const std::function<bool()>& call) {
  for (std::int64_t calls = kFirstCalls;; calls *= 4) {
    const MemoryUse before = memory_use();
    for (std::int64_t i = 0; i < calls; ++i) {
      if (!call()) return 0;
    }
    const MemoryUse after = memory_use();
    std::int64_t growth = after.heap - before.heap;
    if (growth < kLeastLeak * calls) growth = after.mapped - before.mapped;
    if (growth < kLeastLeak * calls) return 0;
    if (calls == kLastCalls || (calls > kFirstCalls && growth > kPlainLeakBytes)) {
      return growth / calls;
    }
  }
}

}  // namespace ew
