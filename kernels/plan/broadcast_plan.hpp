// How an operator walks its tensors. This is the part of it that depends on shapes and strides.
#pragma once

#include <optional>

#include "kernels/plan/tiled_loop.hpp"
#include "kernels/plan/transposing_loop.hpp"

namespace ew::cpu {

class BroadcastPlan {
 public:
  BroadcastPlan(const Problem& problem, const ConfiguredKernel& kernel);

  // The range must not be empty, and the buffers must have passed `BufferRules`.
  void run(const ConfiguredKernel& kernel, const Buffers& buffers, Range range) const;

  // Whether `run_whole` may be used, which needs an output that is one block of rows and not empty.
  bool one_call() const { return whole_.count > 0; }
  void run_whole(const ConfiguredKernel& kernel, const Buffers& buffers) const {
    kernel.run(layout_, buffers, axes_.extent(0), whole_);
  }

 private:
  // The axes' tensors are a slot for each input that a kernel can have, and then the output.
  static constexpr std::size_t kOut = kKernelInputs;
  using Axes = MergedAxes<kKernelInputs + 1>;

  static Axes axes_of(const Problem& problem);
  // Returns the layout in which a kernel could take the innermost axis, if there is one. The
  // inputs that have a step in `transposed` count as contiguous.
  std::optional<RowLayout> direct_layout(const Problem& problem,
                                         const TransposingLoop::ColumnSteps& transposed = {}) const;
  // Returns whether some inputs are transposed, and the loop for those could be set up.
  bool try_transposing(const Problem& problem, const Target& target);
  Rows rows_of(std::int64_t count) const;

  Axes axes_;
  RowLayout layout_ = kAllContiguous;
  Rows whole_ = {};
  std::optional<TiledLoop> tiles_;  // It is empty if the kernel takes the rows where they lie.
  std::optional<TransposingLoop> transposing_;  // At most one of the two loops is set.
};

}  // namespace ew::cpu
