// Which cases each suite runs for a cell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "datasets/case.hpp"

namespace ew {

enum class Suite { smoke, full, exhaustive };

// Goes up whenever a suite's cases, or the data behind a case ID, change.
inline constexpr int kSuiteVersion = 2;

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
  bool clamps = false;                    // Whether it fuses a clamp.
  bool large = true;                      // Whether it gets the part that has the large tensors.
  bool huge = false;                      // Whether it gets tensors of over 2^31 elements.
};

// Consecutive cases of a list. Results are recorded for each part's name, and a name always stands
// for the same cases on the same data, so that two runs can be compared there.
struct Part {
  std::string name;
  std::size_t end = 0;  // The position after its last case.
  // The cases before this position are the same for every back end, so their outputs can be
  // compared between vector lengths.
  std::size_t portable_end = 0;
  bool in_version_1 = false;  // Whether version 1 of the suites had these cases.
};

inline constexpr std::size_t kMostParts = 10;

struct CaseList {
  std::vector<Case> cases;
  std::vector<Part> parts = {};
  // Whether a case may be given the rounding mode that the back end asks for.
  bool any_rounding = false;

  // Adds a part, whose first `portable` cases are the same for every back end.
  void add(Part part, std::vector<Case> more, std::size_t portable = 0);
};

// A list with one part, of which version 1 of the suites had the like.
CaseList single_part(std::string name, std::vector<Case> cases);

// A share of one cell's cases, which one worker runs from start to end.
struct Slice {
  Cell cell;
  int index = 0;
  std::size_t loop_elements = 0;  // What the back end declared for the first job, or 0.
};

// Changes the case as little as it takes to give it a form that the back end accepts.
void fit_to(const Capabilities& capabilities, Case& test);

// A cell's cases come in slices, which are what workers and shards divide among them. There are
// none if the suite has nothing for the cell.
int slice_count(Suite suite, const Cell& cell);
CaseList make_cases(Suite suite, const Cell& cell, int slice, const Capabilities& capabilities,
                    std::uint64_t seed);

}  // namespace ew
