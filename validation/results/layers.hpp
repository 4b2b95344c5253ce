// A run's results by layer, and how much of a model its layers cover.
#pragma once

#include "validation/results/results.hpp"

namespace ew {

// Joins the records that one layer has from several slices or shards, puts the layers in their
// order, ties each to its cell's findings, and gives each its verdict. It may be called again.
void judge_layers(const Request& request, BackendResult& backend);

// Says how many nodes are covered, and then names each of the others with its reason.
std::vector<std::string> coverage_lines(const ModelCoverage& model);

}  // namespace ew
