// Puts what is known of a group of failures into words.
#pragma once

#include <string>
#include <vector>

#include "validation/diagnosis/failure_group.hpp"

namespace ew {

// The phrases of its diagnosis. `vector_bytes` is the back end's.
std::vector<std::string> describe(const FailureGroup& group, std::size_t vector_bytes);

// What the fault does, such as "reads 1 byte past the end".
std::string describe_effect(const FailureGroup& group);

}  // namespace ew
