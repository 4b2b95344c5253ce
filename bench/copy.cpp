#include "bench/copy.hpp"

#include <algorithm>
#include <cstring>

namespace ew::bench {
namespace {

// Less than this is copied sooner than a thread is woken.
constexpr std::size_t kLeastBytesPerThread = std::size_t{256} * 1024;

}  // namespace

Copy::Copy(std::size_t bytes, int threads)
    : from_(bytes / 2),
      to_(bytes / 2),
      threads_(std::clamp(static_cast<int>(to_.size() / kLeastBytesPerThread), 1, threads)) {
  // Untouched pages would all be one page of zeros, which stays in the cache.
  std::memset(from_.data(), 1, from_.size());
  run();
}

void Copy::run() const {
  const std::size_t size = to_.size();
  if (threads_ == 1) {
    std::memcpy(to_.data(), from_.data(), size);
  } else {
    const std::size_t share = (size / static_cast<std::size_t>(threads_) / 64 + 1) * 64;
#ifdef _OPENMP
#pragma omp parallel for num_threads(threads_)
#endif
    for (std::size_t start = 0; start < size; start += share) {
      std::memcpy(to_.data() + start, from_.data() + start, std::min(share, size - start));
    }
  }
  asm volatile("" ::: "memory");  // Or repeated copies could be merged into one.
}

}  // namespace ew::bench
