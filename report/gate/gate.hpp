// Whether new results are worse than old ones. docs/ci.md gives the rules.
#pragma once

#include "report/files/stored.hpp"

namespace ew::report {

struct GateRules {
  std::optional<double> threshold;  // In percent.
  bool force = false;
  // The back ends and cells to compare. An empty list selects all.
  std::vector<std::string> backends = {};
  std::set<std::string> cells = {};
  Severity fail_on = Severity::rounding;  // It applies to findings and to larger errors.
  bool in_rounds = false;  // The Nth repetitions of the old and the new side ran back to back.

  bool selects(const std::string& backend, const std::string& cell) const {
    return (backends.empty() || std::ranges::count(backends, backend) > 0) &&
           (cells.empty() || cells.contains(cell));
  }
};

// The ways in which new results can be worse, with the worst first. Each fails the gate except
// `not_significant`, which is a rise in time that noise could explain.
enum class ChangeKind {
  new_finding,
  grown,
  wrong,
  larger_error,
  gone,
  less_checked,
  slower,
  not_significant
};

struct Change {
  ChangeKind kind = ChangeKind::gone;
  std::string name;
  std::string before, after;
  std::string detail = {};
  double size = 0;                        // Among changes of one kind, the largest is listed first.
  std::optional<Severity> severity = {};  // Only findings and larger errors have one.
  std::string replay = {};
  bool tolerated = false;  // It is listed, but does not fail the gate.

  bool fails() const { return !tolerated && kind != ChangeKind::not_significant; }
};

struct GateVerdict {
  std::string subject;  // What was compared, such as "12 timed benchmark(s)".
  std::size_t compared = 0;
  std::vector<Change> changes = {};
  std::vector<std::string> notes = {};
  std::vector<std::string> causes = {};  // What, other than the kernels, may explain a change.
  // If this is not empty, the gate cannot pass even though it has found no regression.
  std::string why_inconclusive = {};

  std::size_t regressions() const {
    return static_cast<std::size_t>(std::ranges::count_if(changes, &Change::fails));
  }
};

// Throws `Error` on files that are incomplete or cannot be compared.
GateVerdict compare(const StoredFile& before, const StoredFile& after, const GateRules& rules);

// `compare` calls one of these two, and then sorts the changes.
GateVerdict compare_conformance(const Results& before, const Results& after,
                                const GateRules& rules);
GateVerdict compare_benchmarks(const BenchResults& before, const BenchResults& after,
                               const GateRules& rules);

}  // namespace ew::report
