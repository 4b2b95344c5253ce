// Which cases a run has: a suite, the user's own or one alone, and this shard's part of them.
#pragma once

#include "validation/harness/run/choose_backends.hpp"
#include "validation/harness/selection/own_cases.hpp"
#include "validation/results/expectations.hpp"
#include "validation/sweep/sweep.hpp"

namespace ew {

class CaseSelection {
 public:
  // Throws `Error` on bad options, or if nothing is selected.
  explicit CaseSelection(const RunRequest& options);

  // Fills in the fields of the results' request that say which cases were chosen.
  void describe(Request& request) const;

  const std::vector<Slice>& slices() const { return slices_; }
  CaseList cases(const Slice& slice, const ChosenBackends& chosen, const ChosenBackend& backend,
                 const Contract& contract) const;

  // The name and the position of the slice's entry in the cases file, if that has a name.
  std::optional<LayerResult> layer_of(const Slice& slice) const;

  // Refuses a case or scales that the user gave, in one cell or in all, if the contract says
  // nothing of them.
  Status check_covered_by(const Contract& contract, std::optional<Cell> cell = {}) const;

  // What this shard asks of each of its cells. `contract` is the name without the fingerprint, so
  // that a known finding which an edit of the contract excuses is reported as gone.
  Coverage coverage(const Results& results, const std::string& contract) const;

  // The most elements in the output of a case whose shape the user gave, or 0.
  std::int64_t largest() const;

 private:
  // What a slice's index stands for.
  struct Source {
    std::size_t own = 0;
    Slice slice;
  };

  void choose_one_case(const RunRequest& options);
  void choose_slices();

  Suite suite_;
  std::uint64_t seed_;
  Shard shard_;
  bool skip_large_, huge_;
  std::optional<Case> only_;
  std::vector<OwnCase> own_;
  std::optional<ModelCoverage> model_;
  std::vector<Source> sources_;
  std::vector<Slice> slices_;
};

}  // namespace ew
