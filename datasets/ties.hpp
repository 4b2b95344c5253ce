// The inputs on which a quantized cell's result is a rounding tie, or closest to one.
#pragma once

#include <vector>

#include "core/element.hpp"
#include "datasets/case.hpp"

namespace ew {

// The search would depend on the C library for exp, log and sin, and a unary cell has so few inputs
// that they can all be tried instead.
constexpr bool has_tie_search(const Cell& cell) {
  return is_quantized(cell.out) && !is_unary(cell.op);
}

// Remembers its searches for one cell at a time.
class TieFinder {
 public:
  // Finds the exact ties and the nearest misses among results that do not saturate. It searches all
  // pairs of 8-bit codes, or a fixed sample of 16-bit ones. The list is never empty, and is valid
  // until the next call.
  const std::vector<Operands>& find(const Problem& problem);

 private:
  struct Search {
    Quantizations quantizations;
    std::vector<Operands> pairs;
  };

  Cell cell_;
  std::vector<Search> searches_;
};

}  // namespace ew
