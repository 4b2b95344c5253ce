// What becomes of a run's results: known findings, files and the exit status.
#pragma once

#include "cli/options.hpp"
#include "validation/results/expectations.hpp"

namespace ew::cli {

class Outcome {
 public:
  // Throws `Error` at once for a file that could not be read or written later.
  Outcome(const RunOptions& options, Coverage coverage);

  void apply_expectations(BackendResult& backend) const;

  // Writes the files, and prints what has changed about the known findings.
  Exit conclude(const Results& results) const;

 private:
  Expectations read_for_rewriting() const;
  void rewrite_expectations(const Results& results) const;
  void print_expectations(const Results& results) const;
  Exit verdict(const Results& results) const;

  const RunOptions& options_;
  Coverage coverage_;
  Expectations known_;
};

}  // namespace ew::cli
