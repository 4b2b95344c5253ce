// Tensors as text: "1,-2.5,nan", or "[[1,2],[3,4]]" for other ranks.
#pragma once

#include <string>
#include <vector>

#include "ew/operation.hpp"

namespace ew {

// Each item is a number. It stays text until its type is known, so that an f32 is rounded once.
struct NumberList {
  Shape shape;
  std::vector<std::string> items;
};

Result<NumberList> parse_number_list(std::string_view text);

// Floats round to the type but may not overflow it. Integers and codes must fit exactly.
Status store_number_list(const NumberList& list, Type type, void* elements);

}  // namespace ew
