// Which cases each suite runs for a cell.
#pragma once

#include <string_view>
#include <vector>

#include "datasets/case.hpp"

namespace ew {

enum class Suite { smoke, full, exhaustive };

// Goes up whenever a suite's cases, or the data behind a case ID, change.
inline constexpr int kSuiteVersion = 1;

std::string_view name(Suite suite);
Result<Suite> parse_suite(std::string_view text);

// What suites need to know of a back end.
struct Abilities {
  std::size_t vector_bytes = 16;
  bool threads = false;
  bool ranges = false;
  bool reshapes = false;
};

struct CaseList {
  std::vector<Case> cases;
  // The first so many are the same whatever the abilities, so their outputs can be compared
  // between vector lengths.
  std::size_t portable = 0;
};

// A cell's cases come in slices, which are what workers and shards divide among them. There are
// none if the suite has nothing for the cell.
int slice_count(Suite suite, const Cell& cell);
CaseList make_cases(Suite suite, const Cell& cell, int slice, const Abilities& abilities,
                    std::uint64_t seed);

}  // namespace ew
