// What each back end offers on this machine, found out in forked processes.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "validation/backends/backend.hpp"

namespace ew {

// What a back end answers for one cell, with contiguous tensors and realistic scales.
struct CellOffer {
  std::string cell;
  std::string kernel;   // Empty if it does not take the cell.
  std::string refusal;  // Why not.
};

struct Offer {
  std::string name;
  std::optional<std::string> unavailable = {};  // The reason.
  BackendInfo info = {};
  std::vector<CellOffer> cells = {};
};

// A back end that crashes, or is silent for `timeout` seconds, is unavailable for that reason.
Offer probe_backend(const BackendEntry& entry, bool with_cells, double timeout);

// The JSON of `ewcheck list`.
std::string write_offers(const std::vector<Offer>& offers);

}  // namespace ew
