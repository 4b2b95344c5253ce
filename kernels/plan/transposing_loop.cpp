#include "kernels/plan/transposing_loop.hpp"

#include <bit>

namespace ew::cpu {
namespace {

// A band is so high that it takes a whole cache line from each column.
constexpr std::int64_t kLineBytes = 64;
// The transposed inputs share this many columns, which fill half of the smallest L1 cache.
constexpr std::int64_t kTileColumns = 256;

}  // namespace

TransposingLoop::TransposingLoop(const Problem& problem, const ColumnSteps& column_steps,
                                 const Target& target)
    : out_bytes_(static_cast<std::int64_t>(size_of(problem.out.type))) {
  const auto size = [&](std::size_t i) {
    return static_cast<std::int64_t>(size_of(problem.inputs[i].type));
  };
  std::int64_t widest = 1;
  std::size_t transposed = 0;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (column_steps[i] == 0) continue;
    widest = std::max(widest, size(i));
    ++transposed;
  }
  band_ = kLineBytes / widest;
  width_ = kTileColumns / static_cast<std::int64_t>(std::bit_ceil(transposed));
  std::int64_t offset = 0;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    inputs_[i].column_step = size(i);
    if (column_steps[i] == 0) continue;
    inputs_[i] = {column_steps[i],
                  target.transpose[std::countr_zero(size_of(problem.inputs[i].type))], offset,
                  width_ * size(i)};
    offset += width_ * kLineBytes;
  }
}

void TransposingLoop::run(const ConfiguredKernel& kernel, RowLayout layout, const Buffers& at,
                          std::int64_t length, const Rows& rows) const {
  alignas(kLineBytes) std::byte tiles[kTileColumns * kLineBytes];
  const auto count = static_cast<std::int64_t>(rows.count);
  for (std::int64_t top = 0; top < count; top += band_) {
    const std::int64_t height = std::min(band_, count - top);
    for (std::int64_t left = 0; left < length; left += width_) {
      const std::int64_t width = std::min(width_, length - left);
      Buffers part{.out =
                       static_cast<std::byte*>(at.out) + top * rows.out_step + left * out_bytes_};
      Rows band = rows;
      band.count = static_cast<std::size_t>(height);
      for (std::size_t i = 0; i < kKernelInputs; ++i) {
        const Input& input = inputs_[i];
        const bool scalar = i != kCondition && layout == layout_with_scalar(i);
        part.inputs[i] = static_cast<const std::byte*>(at.inputs[i]) + top * rows.input_steps[i] +
                         (scalar ? 0 : left * input.column_step);
        if (input.transpose == nullptr) continue;
        band.input_steps[i] = static_cast<std::ptrdiff_t>(input.tile_row_bytes);
        input.transpose(part.inputs[i], static_cast<std::ptrdiff_t>(input.column_step),
                        tiles + input.tile_offset, band.input_steps[i],
                        static_cast<std::ptrdiff_t>(height), static_cast<std::ptrdiff_t>(width));
        part.inputs[i] = tiles + input.tile_offset;
      }
      kernel.run(layout, part, width, band);
    }
  }
}

}  // namespace ew::cpu
