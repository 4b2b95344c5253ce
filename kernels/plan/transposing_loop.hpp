// The loop for inputs that are transposed, which means that they are contiguous from row to row and
// not along a row. It transposes them a band of rows at a time, into a buffer on the stack.
#pragma once

#include "core/buffers.hpp"
#include "kernels/configured_kernel.hpp"

namespace ew::cpu {

class TransposingLoop {
 public:
  // For each transposed input this holds the bytes from one element of a row to the next. It holds
  // 0 for the other inputs.
  using ColumnSteps = std::array<std::int64_t, kKernelInputs>;

  TransposingLoop(const Problem& problem, const ColumnSteps& column_steps, const Target& target);

  // It does what `ConfiguredKernel::run` does. In `layout`, a transposed input is contiguous.
  void run(const ConfiguredKernel& kernel, RowLayout layout, const Buffers& at, std::int64_t length,
           const Rows& rows) const;

 private:
  struct Input {
    std::int64_t column_step = 0;
    TransposeFunction transpose = nullptr;  // It is null unless the input is transposed.
    std::int64_t tile_offset = 0, tile_row_bytes = 0;
  };

  std::array<Input, kKernelInputs> inputs_;
  std::int64_t out_bytes_;
  std::int64_t band_ = 0;  // The number of rows in a tile.
  std::int64_t width_ = 0;
};

}  // namespace ew::cpu
