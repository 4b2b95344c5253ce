// Judges a whole output that is already in memory.
#pragma once

#include <map>
#include <vector>

#include "core/buffers.hpp"
#include "validation/judge/mismatch_summary.hpp"

namespace ew {

struct TensorVerdict {
  static constexpr std::size_t kKept = 10;

  std::int64_t mismatches = 0;
  std::int64_t unjudged = 0;         // Elements whose inputs the contract does not cover.
  std::vector<JudgedElement> first;  // The first `kKept` mismatches.
  std::map<Property, MismatchSummary> by_symptom;
  JudgedElement worst;  // Means nothing if its error is 0.
  double bound = 0;     // The bound at the worst element.
};

// Judges `range` of `buffers.out`, which must not be an input, in constant memory. A comparison
// that holds is expected to give `true_value`. If `oracle` is not null, it is the output that is
// expected in place of the reference's.
TensorVerdict judge_tensor(const Problem& problem, const Buffers& buffers, Range range,
                           const Terms& terms = {}, int true_value = 255,
                           const void* oracle = nullptr);

// Such as "at [1,0]: a = 9, b = 8, expected 8, got 9".
std::string sample_text(const Problem& problem, const JudgedElement& sample);

}  // namespace ew
