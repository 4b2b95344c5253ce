// Finds out what a failure depends on, by running cases that differ from the one that failed. Only
// for use in a worker.
#pragma once

#include "validation/diagnosis/experiments.hpp"
#include "validation/runner/case_runner.hpp"

namespace ew {

class Diagnoser {
 public:
  Diagnoser(CaseRunner& runner, WorkerActivity& activity) : runner_(runner), activity_(activity) {}

  // Gives each failure of the case its path.
  void classify(const Case& test, CaseResult& result);

  // Replaces the group's case by a minimal one with a failure of the same kind, and explains that.
  // The group is one of `groups`.
  void investigate(FailureGroup& group, std::span<const FailureGroup> groups);

 private:
  // A failure, and how to tell it from those of other faults in the cell.
  struct SoughtFailure {
    FailureKind kind;
    RunMode mode;
  };

  CaseResult run(const Case& test, const RunMode& mode);
  Trial try_case(const Case& test, const SoughtFailure& sought);
  void minimise(FailureGroup& group);
  bool changes_with_the_canaries(const Case& test, SoughtFailure sought);
  void try_other_values(FailureGroup& group, std::span<const FailureGroup> groups);
  bool shows(const Case& test, const SoughtFailure& sought);
  FailureKind kind_of(const Case& test, const Failure& failure);
  CodePath path_of(const Case& test, const Failure& failure);
  std::optional<CodePath> try_plain_vectors(const Case& like, const SoughtFailure& sought);
  CodePath strip_conditions(Case test, SoughtFailure sought, std::optional<std::int64_t> index);
  CodePath path_in_vector(const Case& test, const SoughtFailure& sought);
  std::size_t measure_overread(const Case& test, const FailureKind& kind);
  std::int64_t whole_loops(const Cell& cell) const;

  CaseRunner& runner_;
  WorkerActivity& activity_;
  Accuracy ignored_;
  std::size_t loop_elements_ = 0;  // What the back end declared for the case in hand.
};

}  // namespace ew
