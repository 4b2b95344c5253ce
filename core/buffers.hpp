// The addresses of a run, and the rules that they must meet.
#pragma once

#include <cstdint>

#include "core/problem.hpp"

namespace ew {

// The address of each tensor's first element.
struct Buffers {
  PerInput<const void*> inputs = {};
  void* out = nullptr;
};

// What `run` must refuse, worked out once so that a call costs a few comparisons.
class BufferRules {
 public:
  struct Footprint {
    std::uintptr_t bytes = 0;
    std::uintptr_t alignment_mask = 0;
    bool may_be_output = false;  // At the same address, it would be the very same view.

    // Whether the tensor at `address` is clear of an output, or is that output.
    bool allows(std::uintptr_t address, std::uintptr_t out, std::uintptr_t out_bytes) const {
      return address + bytes <= out || out + out_bytes <= address ||
             (address == out && may_be_output);
    }
  };

  explicit BufferRules(const Problem& problem);

  // Why the run is refused, as a literal, or null.
  const char* refusal(const Buffers& buffers, Range range) const {
    if (range.begin < 0 || range.begin > range.end || range.end > count_) {
      return "the range is not within the output's elements";
    }
    return refusal(buffers);
  }

  const char* refusal(const Buffers& buffers) const {
    if (count_ == 0) return nullptr;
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

  const InputList<Footprint>& inputs() const { return inputs_; }
  const Footprint& out() const { return out_; }

 private:
  static constexpr PerInput<const char*> kOverlaps = {
      "the output overlaps input a but is not the same view",
      "the output overlaps input b but is not the same view",
      "the output overlaps input c but is not the same view"};

  InputList<Footprint> inputs_;
  Footprint out_;
  std::int64_t count_;
};

}  // namespace ew
