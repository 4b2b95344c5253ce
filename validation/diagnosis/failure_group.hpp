// The failures of one kind in one slice, on their way to becoming a finding. They hold no pointer,
// so that they outlast the worker that found them.
#pragma once

#include <bitset>

#include "datasets/suites.hpp"
#include "validation/diagnosis/conditions.hpp"
#include "validation/runner/activity.hpp"

namespace ew {

// Errors near a root are told apart only from errors that leave a gap wider than this.
inline constexpr double kPlainGap = 0x1p-10;

// What all of a group's cases have in common. Nothing is claimed of a fault that these contradict.
struct CommonTraits {
  Factors factors = Factors::all();
  std::int64_t fewest_elements = INT64_MAX, most_elements = 0;
  std::size_t lowest_rank = kMaxRank;
  // The lengths of the plain vectors: one of them, or -1 if there was none, and the greatest common
  // divisor of their differences.
  std::int64_t length = -1, length_step = 0;

  void add(const Case& test);
  void merge(const CommonTraits& other);
};

// What experiments on a group's smallest case have shown.
struct Explanation {
  bool tried = false;
  bool reproduced = false;          // Whether the case failed again at all.
  bool value_specific = false;      // Whether it passes with ordinary values.
  bool reads_stray_memory = false;  // Whether its output changes with the bytes around the inputs.
  Factors needed;                   // Taking any one of these away made it pass.
  PerInput<bool> pinned = {};       // Whether it passes once that input leaves the few values seen.
  FixedText<768> phrases;           // Each ends with a line end.
  MismatchSummary mismatches;       // The wrong elements that the experiments on values met.

  void say(std::string_view phrase);
};

struct FailureGroup {
  FailureKind kind;
  // The kinds that it has absorbed, but that a run of fewer cases would have reported.
  std::array<FailureKind, 16> former_kinds;
  std::size_t former_kind_count = 0;
  std::bitset<32768> failed;                                   // By position in the slice.
  std::array<std::optional<Severity>, kMostParts> severities;  // For each part that has the group.
  MismatchSummary mismatches;
  std::size_t reach = 0;
  CommonTraits common;

  // One case that shows it.
  CaseIdText case_id;
  FixedText<1024> detail;
  MismatchSummary shown;
  std::int64_t shown_elements = 0;
  Explanation explanation;

  Case test() const { return parse_case(case_id.view()).value(); }
  Severity severity() const;
  void show(const Case& test, const Failure& failure);
  void add(const Case& test, std::size_t position, std::size_t part, const Failure& failure);
  void merge(const FailureGroup& other);
  void add_former_kind(const FailureKind& former);

  // Whether the other's elements have the few values that this group's fault is known to need.
  bool pins_values_of(const FailureGroup& other) const;
};

// A bit for each part of a list of cases.
using PartSet = std::bitset<kMostParts>;

// The groups of one slice.
class FailureGroups {
 public:
  std::span<FailureGroup> all() {
    return std::span(groups_).first(std::min(count_, groups_.size()));
  }
  void clear() { count_ = 0; }
  void add(const Case& test, std::size_t position, std::size_t part, const Failure& failure);

  // Merges each group that is only a special case of another into that one. It stays a former kind
  // if one of the `released` parts has it without the other, since stored files then have its key.
  void fold(PartSet released);

 private:
  std::size_t count_ = 0;
  std::array<FailureGroup, 256> groups_;  // More than a cell has kinds.
};

}  // namespace ew
