// The axes of the output, with the strides that one or more tensors have along them. Neighbouring
// axes are merged wherever that changes no address.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "core/shapes.hpp"

namespace ew::cpu {

template <std::size_t kTensors>
class MergedAxes {
 public:
  using Bytes = std::array<std::int64_t, kTensors>;

  // A block is `count` rows of `length` elements, along the two innermost axes.
  struct Block {
    Bytes offset;
    std::int64_t length;
    std::int64_t count;
  };

  MergedAxes() = default;

  // A null tensor stands for an input that the op does not have, and all its strides are 0.
  MergedAxes(const Shape& shape, const std::array<const TensorInfo*, kTensors>& tensors) {
    for (std::size_t back = 1; back <= shape.size(); ++back) {
      const std::int64_t extent = shape[shape.size() - back];
      if (extent <= 1) continue;
      Bytes stride{};
      for (std::size_t t = 0; t < kTensors; ++t) {
        if (tensors[t] != nullptr) stride[t] = stride_of(*tensors[t], back);
      }
      if (rank_ > 0 && continues_last_axis(stride)) {
        extents_[rank_ - 1] *= extent;
      } else {
        extents_[rank_] = extent;
        strides_[rank_++] = stride;
      }
    }
    if (rank_ > 0) return;
    extents_[rank_++] = 1;
    for (std::size_t t = 0; t < kTensors; ++t) {
      if (tensors[t] != nullptr)
        strides_[0][t] = static_cast<std::int64_t>(size_of(tensors[t]->type));
    }
  }

  // The rank is at least 1. Axis 0 is the innermost, and strides past the rank are 0.
  std::size_t rank() const { return rank_; }
  std::int64_t extent(std::size_t axis) const { return extents_[axis]; }
  const Bytes& stride(std::size_t axis) const { return strides_[axis]; }

  // Calls `visit` with blocks that cover the range, in order. The range must not be empty.
  template <class Visit>
  void for_each_block(Range range, Visit visit) const {
    std::int64_t left = range.end - range.begin;
    if (rank_ == 1) return visit(Block{offset_of({range.begin}), left, 1});
    Coordinates at{};
    for (std::size_t axis = 0; range.begin > 0; range.begin /= extents_[axis++]) {
      at[axis] = range.begin % extents_[axis];
    }
    while (left > 0) {
      Block block{offset_of(at), std::min(extents_[0] - at[0], left), 1};
      if (block.length == extents_[0]) {
        block.count = extents_[1] - at[1];
        if (block.count * block.length > left) block.count = left / block.length;
      }
      visit(block);
      left -= block.count * block.length;
      at[0] = 0;
      at[1] += block.count;
      for (std::size_t axis = 1; axis + 1 < rank_ && at[axis] == extents_[axis]; ++axis) {
        at[axis] = 0;
        ++at[axis + 1];
      }
    }
  }

 private:
  using Coordinates = std::array<std::int64_t, kMaxRank>;

  static std::int64_t stride_of(const TensorInfo& tensor, std::size_t back) {
    if (back > tensor.shape.size() || tensor.shape[tensor.shape.size() - back] == 1) return 0;
    return tensor.strides[tensor.shape.size() - back] *
           static_cast<std::int64_t>(size_of(tensor.type));
  }

  bool continues_last_axis(const Bytes& stride) const {
    for (std::size_t t = 0; t < kTensors; ++t) {
      const std::int64_t inner = strides_[rank_ - 1][t];
      // This form avoids multiplying the stride by the whole extent, which might overflow 64 bits.
      if (stride[t] - inner != inner * (extents_[rank_ - 1] - 1)) return false;
    }
    return true;
  }

  Bytes offset_of(const Coordinates& at) const {
    Bytes offset{};
    for (std::size_t axis = 0; axis < rank_; ++axis) {
      for (std::size_t t = 0; t < kTensors; ++t) offset[t] += at[axis] * strides_[axis][t];
    }
    return offset;
  }

  std::size_t rank_ = 0;
  Coordinates extents_{};
  std::array<Bytes, kMaxRank> strides_{};
};

}  // namespace ew::cpu
