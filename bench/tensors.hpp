// A benchmark's tensors: data as a network would have it, and the check that comes before timing.
#pragma once

#include "core/buffers.hpp"
#include "support/bytes.hpp"
#include "validation/backends/backend.hpp"

namespace ew::bench {

class Tensors {
 public:
  // The problem must be contiguous. It always gets the same data.
  explicit Tensors(const Problem& problem);

  Buffers buffers() const { return {a_.data(), b_.data(), out_.data()}; }
  std::size_t bytes() const { return a_.size() + b_.size() + out_.size(); }

  // Runs the kernel once and holds its output to the strict contract: all of it up to 2^18
  // elements, and beyond that 64 stretches of 4096 from the first element to the last.
  // Returns the first wrong element, as text that is empty if there is none.
  Result<std::string> check(Prepared& kernel, int true_value) const;

 private:
  Problem problem_;
  PageAlignedBytes a_, b_, out_;
};

}  // namespace ew::bench
