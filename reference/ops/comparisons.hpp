// The records of the comparisons.
#pragma once

#include <array>
#include <functional>

#include "reference/ops/hard_floats.hpp"
#include "reference/ops/hard_integers.hpp"
#include "reference/ops/record.hpp"

namespace ew {

template <class Compare>
constexpr OpRecord comparison_record(Op op) {
  return {
      .op = op,
      .definition = {
          .real = [](const Reals& x) { return Compare{}(x.a, x.b) ? 255.0 : 0.0; },
          .integer = [](const Integers& x) { return ExactInteger{Compare{}(x.a, x.b) ? 255 : 0}; }},
      .domain = kAnyValue,
      .hard_inputs = {.floats = hard_floats::neighbours,
                      .integers = hard_integers::neighbours,
                      .grid = nullptr},
      .bounds = kNeverRounds,
      .scaling = of_degree(0),
      .benchmark = kTimedOnActivations,
  };
}

inline constexpr auto kComparisonRecords = std::to_array<OpRecord>({
    comparison_record<std::equal_to<>>(Op::equal),
    comparison_record<std::not_equal_to<>>(Op::not_equal),
    comparison_record<std::greater<>>(Op::greater),
    comparison_record<std::greater_equal<>>(Op::greater_equal),
    comparison_record<std::less<>>(Op::less),
    comparison_record<std::less_equal<>>(Op::less_equal),
});

}  // namespace ew
