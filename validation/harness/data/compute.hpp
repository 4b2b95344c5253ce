// Runs one problem on a back end, in a forked process.
#pragma once

#include <memory>

#include "validation/backends/backend.hpp"

namespace ew {

struct Evaluation {
  TensorInfo tensor;  // It is contiguous.
  std::shared_ptr<void> elements;
};

struct ComputeSettings {
  int threads = 1;
  std::optional<double> timeout = {};
  bool keep_rounding = false;          // Otherwise a back end that has one rounding mode uses that.
  std::optional<int> true_value = {};  // For a comparison, in place of the back end's own.
};

// Throws `Error` if the back end declines, fails, hangs or crashes.
Evaluation compute_isolated(const BackendEntry& entry, const Problem& problem,
                            const PerInput<const void*>& inputs, const ComputeSettings& settings);

}  // namespace ew
