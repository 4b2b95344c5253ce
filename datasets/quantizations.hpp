// Sets of scales and zero points.
#pragma once

#include "datasets/case.hpp"
#include "support/random.hpp"

namespace ew {

// docs/sweep.md describes each.
enum class QuantizationKind {
  realistic,
  equal,
  power_of_two,
  halves,
  decimal,
  doubled,
  near_tie,
  under_tie,
  lopsided,
  magnified,
  extreme,
};
inline constexpr std::size_t kQuantizationKinds = 11;

// For a cell with quantized inputs. Tensors that it lacks, or that are not quantized, get defaults.
Quantizations draw_quantizations(const Cell& cell, QuantizationKind kind, Random& random);

// Realistic quantizations with one thing changed that libraries have special code for: a zero point
// at either end or in the middle, scales that are equal, or another ratio between the scales.
std::vector<Quantizations> variations_of(const Cell& cell, const Quantizations& realistic);

}  // namespace ew
