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

const char* BufferRules::reason_for_refusing(const Buffers& buffers) const {
  static constexpr PerInput<const char*> kOverlaps = {
      "the output overlaps input a but is not the same view",
      "the output overlaps input b but is not the same view",
      "the output overlaps input c but is not the same view"};
  const auto out = reinterpret_cast<std::uintptr_t>(buffers.out);
  bool any_null = out == 0;
  std::uintptr_t misalignment = out & out_.alignment_mask;
  const char* overlap = nullptr;
  for (std::size_t i = inputs_.size(); i-- > 0;) {
    const auto input = reinterpret_cast<std::uintptr_t>(buffers.inputs[i]);
    any_null |= input == 0;
    misalignment |= input & inputs_[i].alignment_mask;
    if (!inputs_[i].allows(input, out, out_.bytes)) overlap = kOverlaps[i];
  }
  if (any_null) return "a tensor's pointer is null";
  return misalignment != 0 ? "a tensor's pointer is not aligned to its element" : overlap;
}

}  // namespace ew
