// The inputs on which a quantized cell's result is a rounding tie, or closest to one.
#pragma once

#include <vector>

#include "datasets/bits.hpp"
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
  // Never empty. Exact ties and the nearest misses, among results that do not saturate; from all
  // pairs of 8-bit codes, or a fixed sample of 16-bit ones. Valid until the next call.
  const std::vector<Pair>& find(const Problem& problem);

 private:
  struct Search {
    Quantizations quantizations;
    std::vector<Pair> pairs;
  };

  Cell cell_;
  std::vector<Search> searches_;
};

}  // namespace ew
