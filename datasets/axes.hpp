// The axes on which the cases of a cell vary, and how to cover them in pairs.
#pragma once

#include <array>
#include <vector>

#include "datasets/random.hpp"
#include "datasets/suites.hpp"

namespace ew {

enum Axis : std::size_t {
  kFormAxis,
  kValuesAxis,
  kLayoutAxis,
  kPlacementAxis,
  kInPlaceAxis,
  kThreadsAxis,
  kRangeAxis,
  kReshapeAxis,
  kQuantizationAxis,
  kRoundingAxis,
  kAxes,
};

// A level on each axis. Level 0 is the plainest.
using Levels = std::array<std::size_t, kAxes>;

// Rows among which any two axes take every pair of their levels. No axis has more than 11.
std::vector<Levels> pairwise_rows(const Levels& counts);

// Turns levels into cases.
class Axes {
 public:
  // Draws `sets` sets of each kind of quantization.
  Axes(const Cell& cell, const Abilities& abilities, std::size_t sets, Random& random);

  // 1 for an axis that the cell or the back end lacks.
  const Levels& counts() const { return counts_; }

  // Every kind in turn, `sets` times over; one default set for a cell that is not quantized.
  const std::vector<Quantizations>& quantizations() const { return quantizations_; }

  // Levels at random on the named axes, and 0 on the others.
  Levels sample(std::initializer_list<Axis> axes, Random& random) const;

  // Ignores the form, which `shapes` has settled, and runs in place only where they allow it.
  // `random` chooses within a level: which range, or which input is the output.
  Case make(ShapePair shapes, const Levels& levels, Random& random) const;

 private:
  Cell cell_;
  Levels counts_{};
  std::vector<Quantizations> quantizations_;
};

}  // namespace ew
