// When each input's memory repeats with a period of P elements, an output element depends only on
// its indices modulo P. The first P indices along every axis are the tile. Judging the tile, and
// comparing the rest of the output with it, checks a large tensor at the speed of memory.
#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "datasets/inputs.hpp"

namespace ew {

class Tiling {
 public:
  // The problem's output must be contiguous.
  Tiling(const Problem& problem, std::int64_t period);

  std::int64_t period() const { return period_; }

  // Where the tile's elements lie in the output, and within the first period of each input.
  const Offsets& offsets() const { return offsets_; }
  std::size_t size() const { return offsets_.out.size(); }

  // Which element of the tile has the same inputs as this output element.
  std::size_t place_in_tile(std::int64_t index) const;

  // Copies the tile's elements over the rest of the output.
  void spread(std::byte* out) const;

  // Gives the index of each element that differs from the one that it should repeat, until `visit`
  // returns false. Every element outside the tile equals one of those, or one in the tile.
  void for_each_break(const std::byte* out, const std::function<bool(std::int64_t)>& visit) const;

 private:
  // Each element from `begin` up to `end` should equal the one `distance` before it.
  struct Repetition {
    std::size_t begin, end, distance;
  };

  Shape shape_;
  std::size_t element_bytes_;
  std::int64_t period_;
  Offsets offsets_;
  std::vector<Repetition> repetitions_;  // Those of the inner axes come first.
};

// Fills the rest of the `size` bytes with copies of the first `period` bytes.
void repeat_bytes(std::byte* bytes, std::size_t period, std::size_t size);

}  // namespace ew
