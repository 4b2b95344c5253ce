// The values that a model gives to the inputs of one of its layers. They are too many for a case's
// ID, which therefore holds their fingerprint.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "core/cells.hpp"

namespace ew {

using LayerDataId = std::uint64_t;  // 0 stands for none.

// Each input's bytes in row-major order, or none.
struct LayerData {
  InputList<Type> types;
  PerInput<std::vector<char>> constants = {};    // Every case of the layer has these.
  PerInput<std::vector<char>> activations = {};  // Only the case with `recorded` values has these.

  bool has_activations() const;

  // It is empty if the input's values are to be drawn.
  std::span<const char> values_of(std::size_t input, bool recorded) const {
    return recorded && constants[input].empty() ? activations[input] : constants[input];
  }
};

// Keeps the data for the life of the process, and so for every worker that is forked later.
LayerDataId keep_layer_data(LayerData data);

// Throws `Error` if no such data have been kept.
const LayerData& layer_data(LayerDataId id);

}  // namespace ew
