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
    return accepts(buffers) ? nullptr : reason_for_refusing(buffers);
  }

  // Every run pays for this, so it is inline and unrolled, and leaves the reason to `refusal`.
  bool accepts(const Buffers& buffers) const {
    const auto out = reinterpret_cast<std::uintptr_t>(buffers.out);
    if (out == 0 || (out & out_.alignment_mask) != 0) return count_ == 0;
#pragma GCC unroll 3
    for (std::size_t i = 0; i < kMaxInputs; ++i) {
      if (i > 0 && i == inputs_.size()) break;
      const auto input = reinterpret_cast<std::uintptr_t>(buffers.inputs[i]);
      if (input == 0 || (input & inputs_[i].alignment_mask) != 0 ||
          !inputs_[i].allows(input, out, out_.bytes)) {
        return count_ == 0;
      }
    }
    return true;
  }

  const InputList<Footprint>& inputs() const { return inputs_; }
  const Footprint& out() const { return out_; }

 private:
  const char* reason_for_refusing(const Buffers& buffers) const;

  InputList<Footprint> inputs_;
  Footprint out_;
  std::int64_t count_;
};

}  // namespace ew
