// How far an implementation may be from the reference. docs/semantics.md describes each term.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "core/cells.hpp"
#include "datasets/bits.hpp"

namespace ew {

// Stored values of one type, with both ends included. NaN is in none.
struct Interval {
  double low = 0, high = 0;

  bool holds(double value) const { return value >= low && value <= high; }
};

// What a contract asks of one cell. The defaults are those of `strict`.
struct Terms {
  std::optional<double> ulp = {};
  double absolute = 0;
  double steps = 0;
  bool flush_subnormals = false;
  bool any_zero_sign = false;
  bool consistent = true;
  std::optional<Interval> a = {}, b = {};
};

struct Contract {
  std::string name = "strict";
  std::array<Terms, kCellCount> terms = {};  // In the order of kCells.
  std::string fingerprint = {};              // Of a file's base and rules.

  // For results, which must tell a file from an edited copy of it: "ours#5f3a09c2".
  std::string identity() const { return fingerprint.empty() ? name : name + "#" + fingerprint; }

  const Terms& of(const Cell& cell) const { return terms[index_of(cell)]; }
};

Result<Contract> builtin_contract(const std::string& name);

// A built-in contract by its name, or else the one in that file.
Result<Contract> load_contract(const std::string& name_or_path);

// Moves each value that is outside the range into it. Equal values stay equal.
void confine(const std::optional<Interval>& range, Type type, std::span<Bits> values);

}  // namespace ew
