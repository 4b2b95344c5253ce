// How results are judged and ordered for people. The terminal, JUnit and the reports share it.
#pragma once

#include <array>
#include <span>

#include "validation/results/results.hpp"

namespace ew {

// How a cell or a finding did, worst first. A `tolerated` finding is below the run's --fail-on, and
// an `expected` one is in its file of --expect. A `partial` cell passed some cases, and the back
// end declined the rest.
enum class Outcome { failed, skipped, tolerated, expected, unsupported, partial, passed };

constexpr const char* outcome_name(Outcome outcome) {
  constexpr std::array kNames = {"failed",      "skipped", "tolerated", "expected",
                                 "unsupported", "partial", "passed"};
  return kNames[static_cast<std::size_t>(outcome)];
}

struct RankedFinding {
  const Finding* finding = nullptr;
  Outcome outcome = Outcome::failed;  // It is `failed`, `tolerated` or `expected`.

  const Finding* operator->() const { return finding; }
};

struct RankedCell {
  const CellResult* cell = nullptr;
  Outcome outcome = Outcome::passed;
  std::vector<RankedFinding> findings = {};  // Worst first.

  const CellResult* operator->() const { return cell; }
};

// Both lists are in the order of severity, and then of outcome. A cell goes by its worst finding,
// and those with none keep their order at the end. The lists point into `backend`.
std::vector<RankedFinding> rank_findings(const BackendResult& backend, const Request& request);
std::vector<RankedCell> rank_cells(const BackendResult& backend, const Request& request);

// Counts the findings, as in "1 unsafe, 2 rounding". The text is empty if there are none.
std::string tally_severities(std::span<const RankedFinding> findings);

// The keys that a finding has besides its own.
std::vector<std::string> joined_keys(const BackendResult& backend, const Finding& finding);

// Says how many of the cell's cases were skipped, and why if that is known.
std::string skipped_text(const CellResult& cell);

// Makes one sentence of the reasons for which cells were declined, one reason for each cell:
// "243 cells are not offered: it declines this case". The text is empty if the cells are so few
// that it is better to show each.
std::string unoffered_text(const std::vector<std::string>& reasons);

// Takes out the cells of which every case was declined, and returns their `unoffered_text`. If that
// is empty, they all stay.
std::string fold_unoffered(std::vector<RankedCell>& cells);

// Such as "256-bit vectors". The text is empty if the width may be one that nobody declared.
std::string vectors_text(const std::string& backend, std::size_t vector_bytes);

}  // namespace ew
