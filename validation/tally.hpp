// What a worker has found in one slice so far. It lives in memory shared with the parent and holds
// no pointer, so it outlasts a crash, a hang or Ctrl-C, and says which case was running.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

#include "datasets/suites.hpp"
#include "validation/case_runner.hpp"
#include "validation/results/results.hpp"

namespace ew {

// Text that is cut off at a fixed size.
template <std::size_t kSize>
class FixedText {
 public:
  void assign(std::string_view text) { size_ = text.copy(letters_.data(), kSize); }
  std::string_view view() const { return {letters_.data(), std::min(size_, kSize)}; }

 private:
  std::array<char, kSize> letters_{};
  std::size_t size_ = 0;
};

struct Tally {
  struct ByCause {
    std::int64_t cases = 0;
    std::size_t first_case = 0;
    FixedText<1024> detail;
    Mismatches mismatches;
  };

  std::size_t total = 0;    // The cases in the slice; 0 until the worker has listed them.
  std::size_t current = 0;  // The case that is running; `total` at the end.
  Counts counts;
  std::array<ByCause, kCauseNames.size()> causes;
  std::array<FixedText<96>, 16> kernels;
  FixedText<256> declined;
  Accuracy accuracy;
  std::size_t worst_case = 0;
  std::size_t digested = 0;  // The cases in `digest`.
  std::uint64_t digest = 0;

  const ByCause& of(Cause cause) const { return causes[static_cast<std::size_t>(cause)]; }

  // Counts the current case and moves on.
  void record(const CaseResult& result);

  // Adds all this to the cell's result. Cases that were not reached count as skipped.
  void report(const CaseList& list, CellResult& cell, std::vector<Finding>& findings) const;
};

}  // namespace ew
