// What a worker has counted in one slice so far. It lives in memory shared with the parent and
// holds no pointer, so it outlasts a crash, a hang or Ctrl-C, and says which case was running.
#pragma once

#include <array>

#include "datasets/suites.hpp"
#include "validation/results/results.hpp"
#include "validation/runner/case_runner.hpp"

namespace ew {

struct SliceTally {
  std::size_t total = 0;    // The cases in the slice; 0 until the worker has listed them.
  std::size_t current = 0;  // The case that is running; `total` at the end.
  Counts counts;
  int crashes = 0, hangs = 0;
  std::array<FixedText<96>, 16> kernels;
  FixedText<256> declined;
  Accuracy accuracy;
  std::size_t worst_case = 0;
  std::size_t digested = 0;  // The cases in `digest`.
  std::uint64_t digest = 0;

  // Counts the current case and moves on.
  void record(const CaseResult& result);

  // Cases that were not reached count as skipped.
  CellResult report(const CaseList& list) const;
};

}  // namespace ew
