// The files that a run reads and writes: expectations, results and JUnit.
#pragma once

#include "validation/harness/run.hpp"

namespace ew {

class RunFiles {
 public:
  // Throws `Error` at once for a file that could not be read or written later.
  RunFiles(const RunRequest& options, Coverage coverage);

  const Expectations& expected() const { return known_; }
  void apply_expectations(const Request& request, BackendResult& backend);

  // How many known findings so far had no extent to compare with.
  std::size_t matched_by_key_alone() const { return by_key_alone_; }

  // Writes every file that was asked for. An interrupted run leaves the expectations as they are.
  std::optional<ExpectationChanges> write(const Results& results) const;

 private:
  Expectations read_for_rewriting() const;
  ExpectationChanges rewrite_expectations(const Results& results) const;

  const RunRequest& options_;
  Coverage coverage_;
  Expectations known_;
  std::size_t by_key_alone_ = 0;
};

}  // namespace ew
