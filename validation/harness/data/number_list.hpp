// Tensors as text: "1,-2.5,nan", "[[1,2],[3,4]]" for other ranks, or what NumPy and PyTorch print.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "datasets/npy/header.hpp"

namespace ew {

// Each item is a number. It stays text until its type is known, so that an f32 is rounded once.
struct NumberList {
  Shape shape;
  std::vector<std::string> items;
  std::optional<npy::Dtype> dtype;  // It is set if the text names a dtype for which we have a type.
};

Result<NumberList> parse_number_list(std::string_view text);

// Reads each item with `parse_element`.
Status store_number_list(const NumberList& list, Type type, void* elements);

}  // namespace ew
