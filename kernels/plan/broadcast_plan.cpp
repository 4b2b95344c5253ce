#include "kernels/plan/broadcast_plan.hpp"

namespace ew::cpu {
namespace {

// Joining this many rows into longer ones saves more than filling a tile costs.
constexpr std::int64_t kRowsWorthJoining = 128;

}  // namespace

BroadcastPlan::Axes BroadcastPlan::axes_of(const Problem& problem) {
  std::array<const TensorInfo*, kKernelInputs + 1> tensors = {};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) tensors[i] = &problem.inputs[i];
  tensors[kOut] = &problem.out;
  return {problem.out.shape, tensors};
}

std::optional<RowLayout> BroadcastPlan::direct_layout(
    const Problem& problem, const TransposingLoop::ColumnSteps& transposed) const {
  const Axes::Bytes& stride = axes_.stride(0);
  const auto contiguous = [&](std::size_t tensor, Type type) {
    return stride[tensor] == static_cast<std::int64_t>(size_of(type));
  };
  if (!contiguous(kOut, problem.out.type)) return std::nullopt;
  RowLayout layout = kAllContiguous;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (contiguous(i, problem.inputs[i].type) || transposed[i] != 0) continue;
    // A kernel takes at most one scalar, and only beside a contiguous input.
    if (stride[i] != 0 || layout != kAllContiguous || is_unary(problem.cell.op) || i == kCondition)
      return std::nullopt;
    layout = layout_with_scalar(i);
  }
  return layout;
}

bool BroadcastPlan::try_transposing(const Problem& problem, const Target& target) {
  // With shorter rows, the tiled loop gains more by keeping the kernel's vectors full.
  constexpr std::int64_t kShortestRow = 16;
  if (axes_.extent(0) < kShortestRow) return false;
  TransposingLoop::ColumnSteps steps = {};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const auto size = static_cast<std::int64_t>(size_of(problem.inputs[i].type));
    if (axes_.stride(1)[i] == size && axes_.stride(0)[i] > size) steps[i] = axes_.stride(0)[i];
  }
  const std::optional<RowLayout> layout = direct_layout(problem, steps);
  if (!layout) return false;
  layout_ = *layout;
  transposing_.emplace(problem, steps, target);
  return true;
}

BroadcastPlan::BroadcastPlan(const Problem& problem, const ConfiguredKernel& kernel)
    : axes_(axes_of(problem)) {
  const std::optional<RowLayout> layout = direct_layout(problem);
  if (!layout && try_transposing(problem, kernel.base())) return;
  layout_ = layout.value_or(kAllContiguous);
  const bool memory_bound = !kernel.compute_bound();
  const std::int64_t vectors_in_a_row = axes_.extent(0) / kernel.lanes();
  const bool short_rows = axes_.rank() > 1 && vectors_in_a_row < 4;
  // Beside a scalar, a slow kernel may gain more from long rows, for which it makes a table.
  const bool streams = (memory_bound || layout_ == kAllContiguous) &&
                       TiledLoop::should_bypass_caches(problem, kernel.base());
  if (!layout || short_rows || streams) {
    tiles_.emplace(problem, kernel.base());
    // A partial vector in every row costs less than copying the rows.
    if (layout && vectors_in_a_row >= 1 && !tiles_->copies_only_by_shuffles()) tiles_.reset();
  } else if (memory_bound && vectors_in_a_row < 32 && axes_.extent(1) >= kRowsWorthJoining) {
    // Starting a row costs such a kernel as much as four vectors. A tile that holds many periods of
    // the broadcast input lets it take many rows as one.
    tiles_.emplace(problem, kernel.base());
    if (tiles_->copies_every_tile()) tiles_.reset();
  }
  if (!tiles_ && axes_.rank() <= 2) whole_ = rows_of(problem.all().end / axes_.extent(0));
}

Rows BroadcastPlan::rows_of(std::int64_t count) const {
  const Axes::Bytes& step = axes_.stride(1);
  Rows rows{static_cast<std::size_t>(count), {}, static_cast<std::ptrdiff_t>(step[kOut])};
  for (std::size_t i = 0; i < kKernelInputs; ++i) rows.input_steps[i] = step[i];
  return rows;
}

void BroadcastPlan::run(const ConfiguredKernel& kernel, const Buffers& buffers, Range range) const {
  if (tiles_) return tiles_->run(kernel, buffers, range);
  axes_.for_each_block(range, [&](const Axes::Block& block) {
    Buffers at{.out = static_cast<std::byte*>(buffers.out) + block.offset[kOut]};
    // The offset of an input that the op does not have is 0, so its pointer may be anything.
    for (std::size_t i = 0; i < kKernelInputs; ++i) {
      at.inputs[i] = static_cast<const std::byte*>(buffers.inputs[i]) + block.offset[i];
    }
    const Rows rows = rows_of(block.count);
    if (transposing_) return transposing_->run(kernel, layout_, at, block.length, rows);
    kernel.run(layout_, at, block.length, rows);
  });
}

}  // namespace ew::cpu
