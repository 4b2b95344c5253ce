#include "datasets/shape_sets.hpp"

#include <algorithm>
#include <numeric>

namespace ew {

InputShapes shapes_in_pattern(std::size_t pattern, std::size_t base, const Shape& extents,
                              Random& random) {
  InputShapes shapes;
  for (const std::int64_t extent : extents) {
    const std::size_t owner = pattern % base;
    pattern /= base;
    shapes[0].push_back(owner == 0 || owner == 1 ? extent : 1);
    shapes[1].push_back(owner == 0 || owner == 2 ? extent : 1);
  }
  // Leading extents of 1 may as well be missing, which makes the ranks unequal.
  Shape& shorter = shapes[0].front() == 1 ? shapes[0] : shapes[1];
  while (!shorter.empty() && shorter.front() == 1 && !random.one_in(3)) {
    shorter.erase(shorter.begin());
  }
  return shapes;
}

InputShapes shapes_in_form(Form form, const Shape& out) {
  switch (form) {
    case Form::scalar_b: return {out, {1}};
    case Form::scalar_a: return {Shape{1}, out};
    case Form::row_b: return {out, {out.back()}};
    case Form::row_a: return {Shape{out.back()}, out};
    case Form::column_b: return {out, {out.front(), 1}};
    case Form::column_a: return {Shape{out.front(), 1}, out};
    case Form::same: break;
  }
  return {out, out};
}

std::int64_t narrowest(const Cell& cell) {
  std::size_t bytes = size_of(cell.out);
  for (const Type type : cell.inputs) bytes = std::min(bytes, size_of(type));
  return static_cast<std::int64_t>(bytes);
}

std::vector<std::int64_t> lengths_around_vectors(const Cell& cell, std::size_t vector_bytes,
                                                 std::size_t loop_elements) {
  std::vector<std::int64_t> lengths(16);
  std::iota(lengths.begin(), lengths.end(), 0);
  const auto add_around = [&](std::int64_t lanes) {
    for (std::int64_t whole = lanes; whole <= 4 * lanes; whole += lanes) {
      lengths.insert(lengths.end(), {whole - 1, whole, whole + 1});
    }
    lengths.push_back(5 * lanes + 3);
  };
  for (std::int64_t lane = narrowest(cell); lane <= std::max<std::int64_t>(narrowest(cell), 4);
       lane *= 2) {
    add_around(std::max<std::int64_t>(static_cast<std::int64_t>(vector_bytes) / lane, 1));
  }
  if (loop_elements > 0) add_around(static_cast<std::int64_t>(loop_elements));
  std::sort(lengths.begin(), lengths.end());
  lengths.erase(std::unique(lengths.begin(), lengths.end()), lengths.end());
  return lengths;
}

std::vector<InputShapes> broadcast_patterns(std::size_t rank, bool with_unit_axes,
                                            std::int64_t inner, Random& random) {
  const std::size_t base = with_unit_axes ? 4 : 3;
  std::size_t count = 1;
  for (std::size_t axis = 0; axis < rank; ++axis) count *= base;
  std::vector<InputShapes> patterns;
  Shape extents(rank);
  for (std::size_t pattern = 0; pattern < count; ++pattern) {
    for (std::int64_t& extent : extents) extent = random.between(2, 3);
    extents.back() = random.between(2, inner);
    patterns.push_back(shapes_in_pattern(pattern, base, extents, random));
  }
  return patterns;
}

InputShapes sample_pattern(std::size_t rank, Random& random) {
  Shape extents(rank);
  for (std::int64_t& extent : extents) extent = random.one_in(4) ? 3 : 2;
  const std::size_t base = random.one_in(2) ? 3 : 4;
  return shapes_in_pattern(random.bits(), base, extents, random);
}

}  // namespace ew
