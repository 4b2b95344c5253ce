#include "core/buffers.hpp"

#include "core/shapes.hpp"

namespace ew {
namespace {

BufferRules::Footprint footprint(const TensorInfo& tensor, const TensorInfo& out) {
  // The output has no stride of 0 on an axis that moves, so a broadcast input never matches.
  const bool same_view = size_of(tensor.type) == size_of(out.type) &&
                         broadcast_strides(tensor, out.shape) == broadcast_strides(out, out.shape);
  return {static_cast<std::uintptr_t>(span_bytes(tensor)), size_of(tensor.type) - 1, same_view};
}

}  // namespace

BufferRules::BufferRules(const Problem& problem)
    : out_(footprint(problem.out, problem.out)), count_(problem.all().end) {
  for (const TensorInfo& input : problem.inputs) inputs_.push_back(footprint(input, problem.out));
}

}  // namespace ew
