// The failures of one kind in one cell, on their way to becoming a finding. They hold no pointer,
// so that they outlast the worker that found them.
#pragma once

#include <bitset>

#include "datasets/case.hpp"
#include "validation/judge/failure.hpp"
#include "validation/results/results.hpp"
#include "validation/runner/activity.hpp"

namespace ew {

struct FailureGroup {
  FailureKind kind;
  std::int64_t cases = 0;
  std::bitset<16384> failed;  // By position in the slice, so that `fold` counts a case once.
  MismatchSummary mismatches;
  std::size_t reach = 0;
  unsigned common_conditions = ~0U;  // A bit for each `CodePath`.
  // The lengths of the plain vectors that failed: how many, one of them, and the greatest common
  // divisor of their differences.
  std::int64_t vectors = 0, length = 0, period = 0;

  // One case that shows it.
  CaseIdText case_id;
  FixedText<1024> detail;
  MismatchSummary shown;
  bool minimal = false;

  Case test() const { return parse_case(case_id.view()).value(); }
  void show(const Case& test, const Failure& failure);
  void add(const Case& test, std::size_t position, const Failure& failure);
  void merge(const FailureGroup& other);

  // Without a replay command.
  Finding to_finding(std::size_t vector_bytes) const;
};

Example to_example(const Cell& cell, const JudgedElement& sample);

// The groups of one slice.
class FailureGroups {
 public:
  std::span<FailureGroup> all() {
    return std::span(groups_).first(std::min(count_, groups_.size()));
  }
  void clear() { count_ = 0; }
  void add(const Case& test, std::size_t position, const Failure& failure);

  // Merges each group that is only a special case of another into that one.
  void fold();

 private:
  std::size_t count_ = 0;
  std::array<FailureGroup, 256> groups_;  // More than a cell has kinds.
};

}  // namespace ew
