// Judges the user's own output of an op.
#pragma once

#include "validation/harness/requests.hpp"
#include "validation/judge/judge_tensor.hpp"

namespace ew {

struct Verification {
  Problem problem;
  std::string contract;  // The contract's name, and the oracle's if there is one.
  TensorVerdict verdict;
  bool fails = false;  // Whether some mismatch is as severe as the request's `fail_on`.
};

// Throws `Error` on bad input, and if the contract covers none of the elements. It forks only if
// the request has an oracle.
Verification verify(const VerifyRequest& request);

}  // namespace ew
