// Writes a model's element-wise layers as a cases file.
#pragma once

#include "validation/harness/requests.hpp"
#include "validation/results/results.hpp"

namespace ew {

struct WrittenCases {
  std::size_t layers = 0;
  ModelCoverage model = {};
};

// Writes to `request.output`, or else to standard output. Throws `Error` on bad input.
WrittenCases write_model_cases(const CasesRequest& request);

}  // namespace ew
