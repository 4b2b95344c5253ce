// How far an implementation may be from the reference. docs/semantics.md describes each term.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/cells.hpp"
#include "reference/ops/record.hpp"

namespace ew {

// Bounds that hold only where the inputs are in some ranges. Those that are not set stay as they
// would be without the band.
struct Band {
  InputRanges where = {};
  std::optional<double> ulp = {}, absolute = {}, relative = {}, steps = {};
};

// What a contract asks of one cell. The defaults are those of `strict`.
struct Terms {
  std::optional<double> ulp = {};
  // A float also passes if it is within absolute + relative * |expected| of the expected value.
  double absolute = 0, relative = 0;
  double steps = 0;
  bool flush_subnormals = false;
  bool any_zero_sign = false;
  bool consistent = true;
  InputRanges ranges = {};       // The contract says nothing of inputs outside these.
  bool nan_unspecified = false;  // An element with a NaN input may get any result.
  std::vector<Band> bands = {};  // A later band overrides an earlier one.
  // The contract says nothing of other quantizations. contract_scales.hpp defines the ratios.
  std::optional<Interval> scale = {}, scale_ratio = {};
};

// What the terms let our own kernels do on hardware that is not exact. The sign of a flushed value
// is open there, and a division can be 3 ULP out.
inline bool allows_flushing(const Terms& terms) {
  return terms.flush_subnormals && terms.any_zero_sign;
}
inline bool allows_inexact_divide(const Terms& terms) {
  return terms.ulp.value_or(0) >= 4 && terms.bands.empty();
}

// Whether each operand is in its range, if it has one.
bool in_ranges(const InputRanges& ranges, const Cell& cell, const Operands& operands);

// Whether the contract speaks of an element with these inputs.
bool covers(const Terms& terms, const Cell& cell, const Operands& operands);

struct Contract {
  std::string name = "strict";
  std::array<Terms, kCellCount> terms = {};  // In the order of kCells.
  std::string fingerprint = {};              // A hash of a file's base and rules.

  // The name that results record, such as "ours#5f3a09c2". It tells a file from an edited copy.
  std::string identity() const { return fingerprint.empty() ? name : name + "#" + fingerprint; }

  const Terms& of(const Cell& cell) const { return terms[index_of(cell)]; }
};

Result<Contract> builtin_contract(const std::string& name);

// A built-in contract by its name, or else the one in that file.
Result<Contract> load_contract(const std::string& name_or_path);

// The text of a file that `load_contract` reads as these terms, with `comments` at its top.
std::string write_contract(const Contract& contract, const std::vector<std::string>& comments);

// Moves each operand that is outside its range into that range. Equal values stay equal. NaNs whose
// results are unspecified stay, since they must not harm their neighbours, unless that would leave
// no element to judge.
void confine(const Terms& terms, const Cell& cell, std::span<Operands> elements);

}  // namespace ew
