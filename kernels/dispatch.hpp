// Which targets this CPU can run.
#pragma once

#include <string>
#include <vector>

#include "ew/operator.hpp"
#include "kernels/target.hpp"

namespace ew::cpu {

struct NamedTarget {
  const char* extension;  // It is empty for the base target of an instruction set.
  const Target* target;
};

struct UsableIsa {
  Isa isa;
  // The base target comes first, and then the extensions that this CPU has.
  std::vector<NamedTarget> targets;
};

// Returns the given instruction set, or the best one if none is given. The pointer stays valid for
// as long as the program runs.
Result<const UsableIsa*> usable_isa(std::optional<Isa> isa);

// As `usable_isa`, except that if none is given, this returns the one that is best for the cell.
Result<const UsableIsa*> isa_for(const Cell& cell, std::optional<Isa> isa);

}  // namespace ew::cpu
