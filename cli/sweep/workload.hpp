// Which cases a run has: a suite, the user's own or one alone, and this shard's part of them.
#pragma once

#include "cli/common/own_cases.hpp"
#include "validation/results/expectations.hpp"
#include "validation/sweep.hpp"

namespace ew::cli {

class Workload {
 public:
  // Throws `Error` on bad options, or if nothing is selected.
  explicit Workload(const RunOptions& options);

  // Records the selection.
  void describe(Request& request) const;

  const std::vector<Slice>& slices() const { return slices_; }
  CaseList cases(const Slice& slice, const Abilities& abilities) const;

  // What this shard asks of each of its cells, in a run whose results begin so. The contract goes
  // by its name alone, so that a finding which an edit excuses is seen to go.
  Coverage coverage(const Results& results, const std::string& contract) const;

  // The most elements in the output of a case whose shape the user gave, or 0.
  std::int64_t largest() const;

 private:
  // What a slice's index stands for.
  struct Part {
    std::size_t own = 0;
    Slice slice;
  };

  void choose_slices();

  Suite suite_;
  std::uint64_t seed_;
  Shard shard_;
  std::optional<Case> only_;
  std::vector<OwnCase> own_;
  std::vector<Part> parts_;
  std::vector<Slice> slices_;
};

}  // namespace ew::cli
