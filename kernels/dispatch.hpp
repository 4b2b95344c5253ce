// Which targets this CPU can run.
#pragma once

#include <string>
#include <vector>

#include "ew/operator.hpp"
#include "kernels/target.hpp"

namespace ew::cpu {

struct NamedTarget {
  const char* extension;  // Empty for an instruction set's base.
  const Target* target;
};

struct UsableIsa {
  Isa isa;
  std::vector<NamedTarget> targets;  // The base, then the extensions that this CPU has.
};

// The instruction set, or by default the best. The answer lasts as long as the program.
Result<const UsableIsa*> usable_isa(std::optional<Isa> isa);

}  // namespace ew::cpu
