// From a failing case to a minimal one.
#pragma once

#include <functional>

#include "datasets/case.hpp"

namespace ew {

// Takes simpler cases for as long as one `fails`, and returns the last. `inputs` are those of a
// wrong element, if there is one.
Case shrink(Case test, std::optional<Operands> inputs,
            const std::function<bool(const Case&)>& fails);

}  // namespace ew
