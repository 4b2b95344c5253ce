// How an operator walks its tensors: the part of it that depends on shapes and strides.
#pragma once

#include <optional>

#include "kernels/plan/tiles.hpp"

namespace ew::cpu {

class Plan {
 public:
  Plan(const Problem& problem, const Routine& routine);

  // The range is not empty, and the buffers have passed `BufferRules`.
  void run(const Routine& routine, const Buffers& buffers, Range range) const;

  // Whether `run_whole` applies: the output is not empty, and is one block of rows.
  bool one_call() const { return whole_.count > 0; }
  void run_whole(const Routine& routine, const Buffers& buffers) const {
    routine.run(form_, buffers, axes_.extent(0), whole_);
  }

 private:
  Rows rows_of(std::int64_t count) const;

  Axes<3> axes_;  // Of a, b and the output.
  Form form_ = kBothContiguous;
  bool unary_;
  Rows whole_ = {};
  std::optional<Tiles> tiles_;  // Set unless the kernel takes the rows where they lie.
};

}  // namespace ew::cpu
