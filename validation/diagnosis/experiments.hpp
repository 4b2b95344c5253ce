// Changes one thing about a failing case at a time, and records which changes make it pass.
#pragma once

#include <functional>

#include "validation/diagnosis/failure_group.hpp"

namespace ew {

// What became of a case, as far as one fault is concerned.
struct Trial {
  enum Outcome { fails, passes, unknown };  // It is unknown if the case was declined or not run.

  Outcome outcome = unknown;
  std::optional<JudgedElement> first = {};  // The first wrong element, if the fault has any.
};

using Probe = std::function<Trial(const Case&)>;

class Experiments {
 public:
  using Change = std::function<void(Case&)>;

  // It starts from the group's case, and writes to the group's explanation.
  Experiments(FailureGroup& group, const Probe& probe)
      : group_(group), probe_(probe), base_(group.test()) {}

  const FailureGroup& group() const { return group_; }
  const Case& base() const { return base_; }
  bool needs(Factor factor) const { return group_.explanation.needed.has(factor); }

  // Later experiments start from the case with this change, which must still fail.
  void rebase(const Change& change) { change(base_); }

  Trial run(const Change& change) const;
  bool fails(const Change& change) const { return run(change).outcome == Trial::fails; }
  bool passes(const Change& change) const { return run(change).outcome == Trial::passes; }

  // Whether every case of the group has the factor, and this change, which takes it away, cures it.
  bool depends_on(Factor factor, const Change& remove) const {
    return group_.common.factors.has(factor) && passes(remove);
  }

  // An empty phrase is not said.
  void conclude(Factor factor, std::string_view phrase);

 private:
  FailureGroup& group_;
  const Probe& probe_;
  Case base_;
};

// Gives an axis of the output another extent, in each input that spans it.
void set_extent(Case& test, std::size_t axis, std::int64_t extent);

// Finds out which factors the group's case needs in order to fail.
void explain(FailureGroup& group, const Probe& probe);

// These two are steps of `explain`.
void explain_shapes(Experiments& experiments);
void explain_length(Experiments& experiments);

}  // namespace ew
