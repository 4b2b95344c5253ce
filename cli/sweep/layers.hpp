// What `run` prints about the layers of a model or of a cases file.
#pragma once

#include <string>

#include "validation/results/results.hpp"

namespace ew::cli {

// A line for each layer, in the model's order, and a count of each verdict.
std::string format_layers(const BackendResult& result);

std::string format_coverage(const ModelCoverage& model);

}  // namespace ew::cli
