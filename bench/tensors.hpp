// A benchmark's tensors: data as a network would have it, and the check that comes before timing.
#pragma once

#include <span>

#include "core/buffers.hpp"
#include "datasets/layer_data.hpp"
#include "support/bytes.hpp"
#include "validation/backends/backend.hpp"
#include "validation/judge/contract.hpp"

namespace ew::bench {

struct Verdict {
  Status status;          // It is a failure if the output is plainly wrong.
  std::string miss = {};  // Otherwise, the first element that misses the contract, if any.
  bool coarse = false;    // It misses the inference contract too.
};

class Tensors {
 public:
  // The tensors must have no gaps. It always gets the same data, within the ranges of `terms`.
  // An input for which `data` has values gets those.
  Tensors(const Problem& problem, const Terms& terms, LayerDataId data = 0);

  Buffers buffers() const { return {inputs_, out_.data()}; }
  static std::size_t bytes_for(const Problem& problem);

  // Runs the kernel on an output that holds no earlier result.
  Status run_once(Prepared& kernel) const;

  // Judges all of the output up to 2^18 elements, and beyond that 64 stretches of 4096 from the
  // first element to the last. `problem` is the kernel's, which may round in another mode.
  Verdict judge_output(const Problem& problem, int true_value) const;

 private:
  Problem problem_;
  Terms terms_;
  // One block, because a kernel's cost can depend on how its tensors lie to each other.
  PageAlignedBytes memory_;
  PerInput<const void*> inputs_ = {};
  std::span<char> out_;
  PageAlignedBytes expected_;  // Written only where it is judged.
};

}  // namespace ew::bench
