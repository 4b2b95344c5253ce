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
  bool broadcasts = true;
  bool strides = true;
  bool in_place = true;
  std::size_t loop_elements = 0;          // 0 if it does not say.
  std::optional<Rounding> rounding = {};  // Its only mode.
};

struct CaseList {
  std::vector<Case> cases;
  // The first so many are the same whatever the abilities, so their outputs can be compared
  // between vector lengths.
  std::size_t portable = 0;
};

// The nearest case in a form that the back end takes.
void fit_to(const Abilities& abilities, Case& test);

// A cell's cases come in slices, which are what workers and shards divide among them. There are
// none if the suite has nothing for the cell.
int slice_count(Suite suite, const Cell& cell);
CaseList make_cases(Suite suite, const Cell& cell, int slice, const Abilities& abilities,
                    std::uint64_t seed);

}  // namespace ew
