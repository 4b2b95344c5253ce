// Copies one tensor to or from a contiguous tile, with its elements in the order of the output.
#pragma once

#include <cstddef>
#include <vector>

#include "kernels/plan/merged_axes.hpp"
#include "kernels/target.hpp"

namespace ew::cpu {

class TileCopier {
 public:
  TileCopier() = default;
  TileCopier(const TensorInfo& tensor, const Shape& shape, const Target& target);

  std::int64_t element_bytes() const { return size_; }
  bool contiguous() const { return axes_.rank() == 1 && axes_.stride(0)[0] == size_; }
  bool is_scalar() const { return axes_.rank() == 1 && axes_.stride(0)[0] == 0; }
  std::int64_t row_length() const { return axes_.extent(0); }
  bool repeats_by_shuffle() const { return !pattern_.empty(); }
  // Returns the number of elements after which the tensor repeats itself, or 0 if it does not.
  std::int64_t period() const;

  // It may write up to `kMaxVectorBytes` past the end of the range in the tile.
  void gather(const void* tensor, Range range, std::byte* tile) const;
  void scatter(const std::byte* tile, Range range, void* tensor) const;

 private:
  MergedAxes<1> axes_;
  std::int64_t size_ = 0;
  // It is set if each row is one element repeated, and the rows' elements are contiguous, as when
  // [N,1] is broadcast to [N,3].
  RepeatFunction repeat_ = nullptr;
  std::vector<std::uint8_t> pattern_;
};

}  // namespace ew::cpu
