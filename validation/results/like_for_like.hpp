// Compares a cell of one run with the same cell of an earlier one, for `--expect` and for the gate.
// Other data gives other counts and errors, so those compare only in the parts that both runs had.
#pragma once

#include "validation/results/results.hpp"

namespace ew {

// These are indexed by the name of the part.
using Parts = std::map<std::string, PartResult>;
using Extents = std::map<std::string, Extent>;

// The first suite version had no parts. This gives each such cell one part with all its cases, and
// each of its findings an extent there.
void infer_parts(const Request& request, BackendResult& backend);

// The names of the parts in which both runs had the same cases.
std::set<std::string> comparable_parts(const Parts& before, const Parts& after);

// The part's name without its seed, such as "sample" for "sample, seed 7".
std::string_view family_of(std::string_view part);

// The text before the label's first dot.
std::string_view cause_of(std::string_view label);

bool lists_any(const Finding& finding, const std::set<std::string>& labels);

// Whether each of the finding's causes has one of its labels among `known`.
bool is_known(const Finding& finding, const std::set<std::string>& known);

void add_extents(Extents& sum, const Extents& more);

// One way in which the later run is worse.
struct Worsening {
  std::string before, after;
  std::string where;  // Such as "in 'core'".
  double size = 0;
  Severity severity = Severity::unsafe;

  std::string text() const { return "from " + before + " to " + after + " " + where; }
};

// What is known of a finding from the earlier run. If several findings of that run share labels
// with it, this is their sum.
struct KnownExtent {
  Extents extent;
  bool intermittent = false;
};

// Returns the worst of the `parts` in which the finding has more cases or a worse severity.
std::optional<Worsening> growth(const KnownExtent& known, const Finding& finding,
                                const std::set<std::string>& parts);

// Says if the back end declines more than before. Skipped cases are given the benefit of the doubt,
// since they are no fault of the kernel's and keep a run from passing anyway.
std::optional<Worsening> fewer_checked(const Parts& before, const CellResult& after,
                                       const std::set<std::string>& comparable);

// Reads within a declared over-read are not checked, so a larger one means less checking.
std::optional<Worsening> larger_overread(std::size_t before, const CellResult& after);

}  // namespace ew
