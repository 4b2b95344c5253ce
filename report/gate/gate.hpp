// Whether new results are worse than old ones. docs/ci.md gives the rules.
#pragma once

#include "report/files/stored.hpp"

namespace ew::report {

struct GateRules {
  std::optional<double> threshold;  // In percent.
  bool force = false;
  // Empty for all.
  std::vector<std::string> backends = {};
  std::set<std::string> cells = {};

  bool selects(const std::string& backend, const std::string& cell) const {
    return (backends.empty() || std::ranges::count(backends, backend) > 0) &&
           (cells.empty() || cells.contains(cell));
  }
};

// Worst first. All but `unproven` fail the gate.
enum class Harm { new_finding, wrong, larger_error, gone, unchecked, slower, unproven };

struct Change {
  Harm harm = Harm::gone;
  std::string name;
  std::string before, after;
  std::string detail = {};
  double size = 0;  // Orders the changes of one harm.
};

struct Comparison {
  std::string subject;  // Such as "12 timed benchmark(s)".
  std::size_t compared = 0;
  std::vector<Change> changes = {};
  std::vector<std::string> notes = {};
  std::vector<std::string> causes = {};  // What, other than the kernels, may explain a change.
  std::string replay = {};               // Of the first new finding.
  std::string doubt = {};                // Why no regression is not a pass, if it is not.

  std::size_t regressions() const {
    return changes.size() -
           static_cast<std::size_t>(std::ranges::count(changes, Harm::unproven, &Change::harm));
  }
};

// Throws `Error` on files that are incomplete or cannot be compared.
Comparison compare(const Stored& before, const Stored& after, const GateRules& rules);

// The part of that for each kind of file, with the changes in the order of the files.
Comparison compare_conformance(const Results& before, const Results& after, const GateRules& rules);
Comparison compare_benchmarks(const BenchResults& before, const BenchResults& after,
                              const GateRules& rules);

}  // namespace ew::report
