// What a case can have that a plain contiguous vector does not.
#pragma once

#include <span>

#include "datasets/case.hpp"
#include "validation/judge/failure.hpp"

namespace ew {

struct Condition {
  CodePath path;
  bool (*holds)(const Case&);
  void (*remove)(Case&);  // Each output element keeps its flat index.
};

// In the order in which they can be removed.
std::span<const Condition> conditions();

Shape output_shape(const Case& test);

// "only in the tail"; empty for `CodePath::any`.
std::string_view phrase_of(CodePath path);

}  // namespace ew
