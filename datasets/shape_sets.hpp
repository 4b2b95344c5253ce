// The lengths and shapes that suites choose from.
#pragma once

#include <vector>

#include "datasets/case.hpp"
#include "support/random.hpp"

namespace ew {

// How two inputs make an output of `rows` by `columns`.
enum class Form { same, scalar_b, scalar_a, row_b, row_a, column_b, column_a };
inline constexpr std::size_t kForms = 7;

InputShapes shapes_in_form(Form form, const Shape& out);

// The bytes of the cell's narrowest element.
std::int64_t narrowest(const Cell& cell);

// In order: the short lengths, those next to one to four vectors in each lane size that a kernel
// might work in, and for each lane size one with an unrolled part, a single vector and a tail. A
// loop of `loop_elements`, unless that is 0, counts as one more size of vector.
std::vector<std::int64_t> lengths_around_vectors(const Cell& cell, std::size_t vector_bytes,
                                                 std::size_t loop_elements);

// `pattern` has a digit in this base for each axis, outermost first, which says whose the axis is:
// 0 for both inputs, 1 for a, 2 for b and 3 for neither.
InputShapes shapes_in_pattern(std::size_t pattern, std::size_t base, const Shape& extents,
                              Random& random);

// Every way for the axes of one rank to belong to a, to b or to both; if `with_unit_axes`, also to
// neither. Extents are 2 or 3, but the innermost is up to `inner`.
std::vector<InputShapes> broadcast_patterns(std::size_t rank, bool with_unit_axes,
                                            std::int64_t inner, Random& random);

// One such pattern at random, with small extents.
InputShapes sample_pattern(std::size_t rank, Random& random);

}  // namespace ew
