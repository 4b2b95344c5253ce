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
struct Capabilities {
  std::size_t vector_bytes = 16;
  bool threads = false;
  bool ranges = false;
  bool reshapes = false;
  bool broadcasts = true;
  bool strides = true;
  bool in_place = true;
  std::size_t loop_elements = 0;          // It is 0 if the back end does not say.
  std::optional<Rounding> rounding = {};  // It is set if the back end has only that mode.
};

struct CaseList {
  std::vector<Case> cases;
  // How many cases at the start of the list are the same for every back end. Their outputs can be
  // compared between vector lengths.
  std::size_t portable = 0;
};

// Changes the case as little as it takes to give it a form that the back end accepts.
void fit_to(const Capabilities& capabilities, Case& test);

// A cell's cases come in slices, which are what workers and shards divide among them. There are
// none if the suite has nothing for the cell.
int slice_count(Suite suite, const Cell& cell);
CaseList make_cases(Suite suite, const Cell& cell, int slice, const Capabilities& capabilities,
                    std::uint64_t seed);

}  // namespace ew
