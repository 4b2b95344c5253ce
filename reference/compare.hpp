// A whole output against the reference, under rules 1 and 2 of the strict contract.
#pragma once

#include <optional>
#include <vector>

#include "core/buffers.hpp"

namespace ew::reference {

// One output element, in stored values.
struct Sample {
  std::int64_t index = 0;  // Flat and row-major.
  double a = 0;
  double b = 0;
  double expected = 0;
  double got = 0;
  double error = 0;  // In ULP, for an approximate cell.
};

struct Comparison {
  static constexpr std::size_t kKept = 10;

  std::int64_t mismatches = 0;
  std::vector<Sample> first;    // The first `kKept` mismatches.
  std::optional<Sample> worst;  // For an approximate cell with at least one element.
};

// Judges `range` of `buffers.out`, which must not be an input, in constant memory. A comparison
// that holds is expected to give `true_value`.
Comparison compare(const Problem& problem, const Buffers& buffers, Range range,
                   double true_value = 255);

}  // namespace ew::reference
