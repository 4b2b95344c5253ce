// A whole output in memory, judged by a contract.
#pragma once

#include <map>
#include <vector>

#include "core/buffers.hpp"
#include "validation/judge/evidence.hpp"

namespace ew {

struct Comparison {
  static constexpr std::size_t kKept = 10;

  std::int64_t mismatches = 0;
  std::int64_t unjudged = 0;  // Their inputs are outside the contract's ranges.
  std::vector<Sample> first;  // The first `kKept` mismatches.
  std::map<Trait, Evidence> by_symptom;
  Sample worst;  // Means nothing if its error is 0.
  double bound = 0;
};

// Judges `range` of `buffers.out`, which must not be an input, in constant memory. A comparison
// that holds is expected to give `true_value`.
Comparison compare(const Problem& problem, const Buffers& buffers, Range range,
                   const Terms& terms = {}, int true_value = 255);

// "at [1,0]: a = 9, b = 8, expected 8, got 9".
std::string sample_text(const Problem& problem, const Sample& sample);

}  // namespace ew
