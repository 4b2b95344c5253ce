// What `eval` and `verify` share: from options and headers to a problem, then to its inputs.
#pragma once

#include "cli/data/source.hpp"
#include "cli/options.hpp"
#include "core/problem.hpp"

namespace ew::cli {

// Throws `Error` on bad input.
class DataRequest {
 public:
  // Refuses everything that the options and the files' headers can show to be wrong.
  explicit DataRequest(const DataOptions& options);

  const Problem& problem() const { return problem_; }

  struct Inputs {
    PageAlignedBytes a, b;
  };
  Inputs load();

 private:
  Op op_;
  TensorSource a_;
  std::optional<TensorSource> b_;
  Problem problem_;
};

}  // namespace ew::cli
