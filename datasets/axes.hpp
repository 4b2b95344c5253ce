// The axes on which the cases of a cell vary, and how to cover them in pairs.
#pragma once

#include <array>
#include <vector>

#include "datasets/suites.hpp"
#include "support/random.hpp"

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

// A short list of rows in which every pair of levels of any two axes occurs. `counts` has each
// axis's number of levels, which is at most 11.
std::vector<Levels> pairwise_rows(const Levels& counts);

// Makes the case that has a given level on each axis.
class Axes {
 public:
  // Draws `sets` sets of each kind of quantization.
  Axes(const Cell& cell, const Capabilities& capabilities, std::size_t sets, Random& random);

  // The number of levels on each axis. It is 1 for an axis that the cell or the back end lacks.
  const Levels& counts() const { return counts_; }

  // The sets that were drawn: one of each kind, and that `sets` times over. A cell that is not
  // quantized has one default set.
  const std::vector<Quantizations>& quantizations() const { return quantizations_; }

  // Levels at random on the named axes, and 0 on the others.
  Levels sample(std::initializer_list<Axis> axes, Random& random) const;

  // Ignores the form, which `shapes` has settled, and runs in place only where they allow it.
  // `random` chooses within a level: which range, or which input is the output.
  Case make(InputShapes shapes, const Levels& levels, Random& random) const;

 private:
  Cell cell_;
  Levels counts_{};
  std::vector<Quantizations> quantizations_;
};

}  // namespace ew
