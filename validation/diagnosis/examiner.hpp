// Finds out what a failure depends on, by running cases that differ from the one that failed. Only
// for use in a worker.
#pragma once

#include "validation/case_runner.hpp"
#include "validation/diagnosis/lead.hpp"

namespace ew {

class Examiner {
 public:
  Examiner(CaseRunner& runner, Pulse& pulse) : runner_(runner), pulse_(pulse) {}

  // Gives each failure of the case its path.
  void classify(const Case& test, std::vector<Failure>& failures);

  // Replaces the lead's case by a minimal one with a failure of the same kind.
  void minimise(Lead& lead);

 private:
  // A failure, and how to tell it from those of other faults in the cell.
  struct Quarry {
    Kind kind;
    RunMode mode;
  };

  std::vector<Failure> run(const Case& test, const RunMode& mode);
  bool shows(const Case& test, const Quarry& quarry);
  Kind kind_of(const Case& test, const Failure& failure);
  Path path_of(const Case& test, const Failure& failure);
  std::optional<Path> try_plain_vectors(const Case& like, const Quarry& quarry);
  Path strip_conditions(Case test, Quarry quarry, std::optional<std::int64_t> index);
  Path path_in_vector(const Case& test, const Quarry& quarry);
  std::size_t measure_overread(const Case& test, const Kind& kind);
  std::int64_t whole_loops(const Cell& cell) const;

  CaseRunner& runner_;
  Pulse& pulse_;
  Accuracy ignored_;
};

}  // namespace ew
