// How an operator walks its tensors: the part of it that depends on shapes and strides.
#pragma once

#include <optional>

#include "kernels/plan/tiles.hpp"

namespace ew::cpu {

class Plan {
 public:
  Plan(const Problem& problem, const Routine& routine);

  // The range is not empty, and the buffers have passed `BufferRules`.
  void run(const Routine& routine, const Buffers& buffers, Range range) const {
    if (tiles_) return tiles_->run(routine, buffers, range);
    const Axes<3>::Bytes& step = axes_.stride(1);
    axes_.for_each_block(range, [&](const Axes<3>::Block& block) {
      routine.run(form_,
                  {static_cast<const std::byte*>(buffers.a) + block.offset[0],
                   unary_ ? nullptr : static_cast<const std::byte*>(buffers.b) + block.offset[1],
                   static_cast<std::byte*>(buffers.out) + block.offset[2],
                   static_cast<std::size_t>(block.length), static_cast<std::size_t>(block.count),
                   step[0], step[1], step[2]});
    });
  }

 private:
  Axes<3> axes_;  // Of a, b and the output.
  Form form_ = kBothContiguous;
  bool unary_;
  std::optional<Tiles> tiles_;  // Set unless the kernel takes the rows where they lie.
};

}  // namespace ew::cpu
