// The addresses of a run, and the rules that they must meet.
#pragma once

#include <cstdint>

#include "core/problem.hpp"

namespace ew {

// Each tensor's first element. `b` is ignored for unary ops.
struct Buffers {
  const void* a = nullptr;
  const void* b = nullptr;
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
    const auto a = reinterpret_cast<std::uintptr_t>(buffers.a);
    const auto b = unary_ ? a : reinterpret_cast<std::uintptr_t>(buffers.b);
    const auto out = reinterpret_cast<std::uintptr_t>(buffers.out);
    if (a == 0 || b == 0 || out == 0) return "a tensor's pointer is null";
    if (((a & a_.alignment_mask) | (b & b_.alignment_mask) | (out & out_.alignment_mask)) != 0) {
      return "a tensor's pointer is not aligned to its element";
    }
    if (!a_.allows(a, out, out_.bytes))
      return "the output overlaps input a but is not the same view";
    if (!b_.allows(b, out, out_.bytes))
      return "the output overlaps input b but is not the same view";
    return nullptr;
  }

  const Footprint& a() const { return a_; }
  const Footprint& b() const { return b_; }
  const Footprint& out() const { return out_; }

 private:
  Footprint a_, b_, out_;
  std::int64_t count_;
  bool unary_;
};

}  // namespace ew
