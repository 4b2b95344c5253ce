// A group of failures as the parent holds it, and how the groups of a cell become its findings.
#pragma once

#include <map>
#include <set>

#include "validation/diagnosis/failure_group.hpp"
#include "validation/results/results.hpp"

namespace ew {

struct CellFailure {
  // The cases that show it in one part, each as its slice and its position there.
  struct PartCases {
    std::set<std::pair<int, std::size_t>> cases;
    Severity severity = Severity::rounding;
  };

  FailureGroup group;
  Slice slice;  // The first that had it.
  std::map<std::string, PartCases> parts = {};
  std::vector<std::string> notes = {};  // More phrases for its diagnosis.
  bool intermittent = false;

  // `list_parts` are those of the slice's cases.
  static CellFailure of(const FailureGroup& group, const Slice& slice,
                        std::span<const Part> list_parts);

  void merge(const CellFailure& other);
};

// Joins the failures of one cell that have the same cause, and gives the worst first. The findings
// have no replay commands. `vector_bytes` is the back end's.
std::vector<Finding> findings_of(std::vector<CellFailure> failures, std::size_t vector_bytes);

Example to_example(const Cell& cell, const JudgedElement& sample);

}  // namespace ew
