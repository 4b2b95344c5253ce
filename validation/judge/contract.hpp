// How far an implementation may be from the reference. docs/semantics.md describes each term.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>

#include "core/cells.hpp"
#include "reference/ops/record.hpp"

namespace ew {

// What a contract asks of one cell. The defaults are those of `strict`.
struct Terms {
  std::optional<double> ulp = {};
  // A float also passes if it is within absolute + relative * |expected| of the expected value.
  double absolute = 0, relative = 0;
  double steps = 0;
  bool flush_subnormals = false;
  bool any_zero_sign = false;
  bool consistent = true;
  InputRanges ranges = {};  // The contract says nothing of inputs outside these.
};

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

// Moves each operand that is outside its range into that range. Equal values stay equal.
void confine(const Terms& terms, const Cell& cell, std::span<Operands> elements);

}  // namespace ew
