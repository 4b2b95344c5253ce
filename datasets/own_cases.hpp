// The user's own cases: some axes are pinned, and the others vary as in a suite.
#pragma once

#include "datasets/suites.hpp"

namespace ew {

// The values that the user has fixed.
struct Pins {
  std::vector<Shape> shapes = {};  // Either none, one that all inputs share, or one for each input.
  PerInput<std::optional<Quantization>> input_scales = {};
  std::optional<Quantization> out_scale = {};
  std::optional<Rounding> rounding = {};
  std::optional<float> alpha = {};
  std::optional<Clamp> clamp = {};
  LayerDataId data = 0;  // It needs the shapes.

  bool operator==(const Pins&) const = default;
};

// The case with the pins in place of its own values. Scales that are not pinned move with those
// that are, so that results stay in range and ties stay ties.
Case pinned(Case test, const Pins& pins);

// Whether the problem has the scales and the parameters that are pinned.
bool has_pins(const Problem& problem, const Pins& pins);

// The elements of the output, or 0 if the shapes are not pinned. They must be valid.
std::int64_t pinned_elements(const Pins& pins);

// As `make_cases`, under pins that are valid for the cell. `exhaustive` takes no shapes.
CaseList make_own_cases(Suite suite, const Cell& cell, int slice, const Pins& pins,
                        const Capabilities& capabilities, std::uint64_t seed);

}  // namespace ew
