// The files that a run reads and writes: expectations, results and JUnit.
#pragma once

#include "validation/harness/run.hpp"

namespace ew {

class RunFiles {
 public:
  // Throws `Error` at once for a file that could not be read or written later.
  RunFiles(const RunRequest& options, Coverage coverage);

  const Expectations& expected() const { return known_; }
  void apply_expectations(const Request& request, const RunObserver& observer,
                          BackendResult& backend) const;

  // Writes every file that was asked for. An interrupted run leaves the expectations as they are.
  std::optional<ExpectationChanges> write(const Results& results) const;

 private:
  Expectations read_for_rewriting() const;
  ExpectationChanges rewrite_expectations(const Results& results) const;

  const RunRequest& options_;
  Coverage coverage_;
  Expectations known_;
};

}  // namespace ew
