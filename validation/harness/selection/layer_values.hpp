// The keys "constants" and "activations" of an entry in a cases file.
#pragma once

#include "datasets/own_cases.hpp"
#include "support/user_json.hpp"

namespace ew {

// Reads the entry's values and keeps them, or returns 0 if it has none. `cells` and `pins` are the
// entry's, and the paths of activations start from `folder`. Throws `Error` on bad input.
LayerDataId read_layer_values(const UserJson& entry, const std::vector<Cell>& cells,
                              const Pins& pins, const std::filesystem::path& folder);

}  // namespace ew
