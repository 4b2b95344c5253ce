// Sharing a run among threads. The flat output is what is split, so the shape does not matter.
#pragma once

#include "ew/operator.hpp"
#include "kernels/plan/plan.hpp"

namespace ew::cpu {

class Team {
 public:
  Team(const Problem& problem, const Routine& routine, const CpuOptions& options);

  bool worthwhile(Range range) const {
    return threads_ != 1 && (range.end - range.begin) / 2 >= grain_;
  }

  void run(const Plan& plan, const Routine& routine, const Buffers& buffers, Range range) const;

  // Part `index` of `parts`. Parts meet on cache lines of a contiguous output, so that no two
  // threads write to one line.
  Range share(Range range, const void* out, int index, int parts) const;

 private:
  int threads_;
  std::int64_t grain_;
  std::int64_t out_bytes_;
};

}  // namespace ew::cpu
