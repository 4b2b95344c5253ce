// What `eval` and `verify` share: from options and headers to a problem, then to its inputs.
#pragma once

#include "core/problem.hpp"
#include "validation/harness/data/tensor_source.hpp"
#include "validation/harness/requests.hpp"

namespace ew {

// Throws `Error` on bad input.
class DataProblem {
 public:
  // Refuses everything that the options and the files' headers can show to be wrong.
  explicit DataProblem(const DataRequest& options);

  const Problem& problem() const { return problem_; }

  // Reads the inputs, into memory that lasts as long as this object. It may be called once.
  PerInput<const void*> load();

 private:
  std::vector<TensorSource> sources_;
  std::vector<PageAlignedBytes> loaded_;
  Problem problem_;
};

}  // namespace ew
