// Splitting a run among threads. What is split is the flat output, so the shape does not matter.
#pragma once

#include "ew/operator.hpp"
#include "kernels/plan/broadcast_plan.hpp"

namespace ew::cpu {

class ThreadSplitter {
 public:
  ThreadSplitter(const Problem& problem, const ConfiguredKernel& kernel, const CpuOptions& options);

  bool worthwhile(Range range) const {
    return threads_ != 1 && (range.end - range.begin) / 2 >= grain_;
  }

  void run(const BroadcastPlan& plan, const ConfiguredKernel& kernel, const Buffers& buffers,
           Range range) const;

  // Returns part `index` of `parts` nearly equal parts. In a contiguous output the parts meet at
  // the boundaries of cache lines, so that no two threads write to one line.
  Range part_of(Range range, const void* out, int index, int parts) const;

 private:
  int threads_;
  std::int64_t grain_;
  std::int64_t out_bytes_;
};

}  // namespace ew::cpu
