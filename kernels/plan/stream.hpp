// One tensor as a sequence in the output's order, copied to or from a contiguous tile.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/plan/axes.hpp"
#include "kernels/target.hpp"

namespace ew::cpu {

class Stream {
 public:
  Stream(const TensorInfo& tensor, const Shape& shape, const Target& target);

  std::int64_t element_bytes() const { return size_; }
  bool contiguous() const { return axes_.rank() == 1 && axes_.stride(0)[0] == size_; }
  bool single() const { return axes_.rank() == 1 && axes_.stride(0)[0] == 0; }
  std::int64_t row_length() const { return axes_.extent(0); }
  bool repeats_by_shuffle() const { return !pattern_.empty(); }
  // The number of elements after which the sequence starts again, or 0 if it does not.
  std::int64_t period() const;

  // May write up to kMaxVectorBytes past the range's end in the tile.
  void gather(const void* tensor, Range range, std::byte* tile) const;
  void scatter(const std::byte* tile, Range range, void* tensor) const;

 private:
  Axes<1> axes_;
  std::int64_t size_;
  RepeatFunction repeat_ = nullptr;  // Set if each element of a contiguous run fills a row.
  std::vector<std::uint8_t> pattern_;
};

}  // namespace ew::cpu
