// TFLite's integer arithmetic as back ends, chiefly for --against.
#pragma once

#include <vector>

#include "validation/backends/backend.hpp"

namespace ew {

// `tflite` and `tflite-single`.
std::vector<BackendEntry> tflite_oracles();

}  // namespace ew
