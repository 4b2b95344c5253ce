#include "kernels/threads.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif

namespace ew::cpu {
namespace {

// This is the cache line of A64FX, which has the largest among the supported CPUs.
constexpr std::int64_t kCacheLine = 256;

// The grain is the fewest elements that are worth a thread. By default it is a few microseconds of
// work, which is what waking the threads costs.
std::int64_t default_grain(const Cell& cell, const ConfiguredKernel& kernel) {
  const std::int64_t input_bytes = kernel.compute_bound() ? 32 * 1024 : 128 * 1024;
  return input_bytes / static_cast<std::int64_t>(size_of(cell.a()));
}

}  // namespace

ThreadSplitter::ThreadSplitter(const Problem& problem, const ConfiguredKernel& kernel,
                               const CpuOptions& options)
    : threads_(options.threads),
      grain_(options.grain > 0 ? options.grain : default_grain(problem.cell, kernel)),
      out_bytes_(static_cast<std::int64_t>(size_of(problem.cell.out))) {}

Range ThreadSplitter::part_of(Range range, const void* out, int index, int parts) const {
  const std::int64_t line = kCacheLine / out_bytes_;
  const auto phase =
      static_cast<std::int64_t>(reinterpret_cast<std::uintptr_t>(out) % kCacheLine) / out_bytes_;
  const std::int64_t length = range.end - range.begin;
  const auto start = [&](int part) {
    if (part == parts) return range.end;
    const std::int64_t even = range.begin + length / parts * part + length % parts * part / parts;
    return std::max(range.begin, even - (even % line + phase) % line);
  };
  return {start(index), start(index + 1)};
}

void ThreadSplitter::run(const BroadcastPlan& plan, const ConfiguredKernel& kernel,
                         const Buffers& buffers, Range range) const {
#ifdef _OPENMP
  const std::int64_t most = threads_ > 0 ? threads_ : omp_get_max_threads();
#pragma omp parallel num_threads( \
        static_cast<int>(std::min(most, (range.end - range.begin) / grain_)))
  {
    const Range part = part_of(range, buffers.out, omp_get_thread_num(), omp_get_num_threads());
    if (part.begin < part.end) plan.run(kernel, buffers, part);
  }
#else
  plan.run(kernel, buffers, range);
#endif
}

}  // namespace ew::cpu
