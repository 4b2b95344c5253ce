// What a worker has counted in one slice so far. It lives in memory shared with the parent and
// holds no pointer, so it outlasts a crash, a hang or Ctrl-C, and says which case was running.
#pragma once

#include <array>

#include "validation/diagnosis/failure_group.hpp"
#include "validation/results/results.hpp"
#include "validation/runner/case_runner.hpp"

namespace ew {

// What a cell's results say if it took no case that has an element.
inline constexpr std::string_view kOnlyEmptyTensors = "it takes only empty tensors";

struct PartTally {
  FixedText<256> name;
  std::size_t end = 0, portable_end = 0;
  bool in_version_1 = false;
  std::int64_t checked = 0;
  std::int64_t passed_empty = 0;  // The checked cases that had no element to judge.
  JudgedElement worst;
  CaseIdText worst_case;
};

struct SliceTally {
  std::size_t total = 0;    // The cases in the slice; 0 until the worker has listed them.
  std::size_t current = 0;  // The case that is running; `total` at the end.
  std::optional<Rounding> current_rounding;  // It is set if that case was given another mode.
  std::size_t loop_elements = 0;
  bool has_elements = false;  // Whether any of the cases has.
  std::array<PartTally, kMostParts> parts;
  std::size_t part_count = 0;
  Counts counts;
  int crashes = 0, hangs = 0;
  std::array<FixedText<96>, 16> kernels;
  FixedText<256> declined, skipped_because;
  std::size_t overread_bytes = 0;
  Accuracy accuracy;  // Its worst element is that of the current part.
  bool digest_is_whole = true;
  std::uint64_t digest = 0;

  // Takes in the list's length and parts. What has been counted stays.
  void describe(const CaseList& list);

  std::size_t current_part() const;
  bool current_is_portable() const { return current < parts[current_part()].portable_end; }
  std::vector<Part> list_parts() const;
  PartSet parts_of_version_1() const;

  // Counts the current case, which is `test`, and moves on.
  void record(const Case& test, const CaseResult& result);

  // Gives the reason for the cases that will not be reached, unless there is one already.
  void skip_because(std::string_view reason);

  // Cases that were not reached count as skipped.
  CellResult report(const Cell& which) const;
};

}  // namespace ew
