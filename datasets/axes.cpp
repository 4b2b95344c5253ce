#include "datasets/axes.hpp"

#include <algorithm>

#include "core/shapes.hpp"
#include "datasets/parameter_sets.hpp"
#include "datasets/quantizations.hpp"
#include "datasets/shape_sets.hpp"

namespace ew {
namespace {

constexpr std::array kValuesLevels = {Values::ordinary, Values::random, Values::special,
                                      Values::limits,   Values::hard,   Values::rare};

constexpr auto kLayoutLevels = std::to_array<Layouts>({
    {{Layout::dense, Layout::dense}, Layout::dense},
    {{Layout::padded, Layout::padded}, Layout::padded},
    {{Layout::strided, Layout::strided}, Layout::strided},
    {{Layout::strided, Layout::repeated}, Layout::dense},
    {{Layout::transposed, Layout::dense}, Layout::padded},
    {{Layout::dense, Layout::transposed}, Layout::strided},
    {{Layout::repeated, Layout::padded}, Layout::transposed},
});

std::optional<std::size_t> choose_in_place(const Cell& cell, const InputShapes& shapes,
                                           Random& random) {
  const bool backwards = random.one_in(2);
  for (std::size_t i = 0; i < kMaxInputs; ++i) {
    const std::size_t input = backwards ? kMaxInputs - 1 - i : i;
    if (can_run_in_place(cell, shapes, input)) return input;
  }
  return std::nullopt;
}

Range choose_range(const InputShapes& shapes, Random& random) {
  const std::int64_t count = element_count(output_shape(shapes).value());
  const std::int64_t begin = random.one_in(6) ? 0 : random.between(0, count / 2);
  return {begin, random.one_in(6) ? count : random.between(begin, count)};
}

// Shapes that lead a broadcast plan down different paths.
InputShapes choose_first_shapes(Random& random) {
  const auto form = static_cast<Form>(random.below(kForms));
  return shapes_in_form(form, {5, random.pick<std::int64_t>({0, 3, 2100})});
}

}  // namespace

// An orthogonal array. For a prime p, any two of j and the i + c j (mod p) determine (i, j), so
// they take all p^2 pairs of residues; folding residues onto levels keeps every pair.
std::vector<Levels> pairwise_rows(const Levels& counts) {
  const auto varied = static_cast<std::size_t>(
      std::count_if(counts.begin(), counts.end(), [](std::size_t count) { return count > 1; }));
  const bool small = varied <= 8 && *std::max_element(counts.begin(), counts.end()) <= 7;
  const std::size_t p = small ? 7 : 11;
  std::vector<Levels> rows(p * p);
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::size_t i = row / p;
    const std::size_t j = row % p;
    std::size_t c = 0;
    for (std::size_t axis = 0; axis < kAxes; ++axis) {
      if (counts[axis] > 1) rows[row][axis] = (c == p ? j : (i + c++ * j) % p) % counts[axis];
    }
  }
  return rows;
}

Axes::Axes(const Cell& cell, const Capabilities& capabilities, std::size_t sets, Random& random)
    : cell_(cell) {
  const bool quantized = has_scales(cell);
  counts_[kFormAxis] = is_unary(cell.op) ? 1 : kForms;
  counts_[kValuesAxis] = kValuesLevels.size();
  counts_[kLayoutAxis] = kLayoutLevels.size();
  counts_[kPlacementAxis] = 3;
  counts_[kInPlaceAxis] = std::ranges::count(cell.inputs, size_of(cell.out), size_of) > 0 ? 2 : 1;
  counts_[kThreadsAxis] = capabilities.threads ? 2 : 1;
  counts_[kRangeAxis] = capabilities.ranges ? 2 : 1;
  counts_[kReshapeAxis] = capabilities.reshapes ? 2 : 1;
  counts_[kQuantizationAxis] = quantized ? kQuantizationKinds : 1;
  counts_[kRoundingAxis] = is_quantized(cell.out) && !capabilities.rounding ? 3 : 1;

  quantizations_.resize(quantized ? sets * kQuantizationKinds : 1);
  for (std::size_t i = 0; quantized && i < quantizations_.size(); ++i) {
    quantizations_[i] =
        draw_quantizations(cell, static_cast<QuantizationKind>(i % kQuantizationKinds), random);
  }
}

Levels Axes::sample(std::initializer_list<Axis> axes, Random& random) const {
  Levels levels{};
  for (const Axis axis : axes) levels[axis] = random.below(counts_[axis]);
  return levels;
}

Case Axes::make(InputShapes shapes, const Levels& levels, Random& random) const {
  if (cell_.op == Op::select && shapes[2].empty()) {
    const Shape out = output_shape(shapes).value();
    shapes[2] = random.pick({out, out, shapes[0], shapes[1]});
  }
  Case test{.cell = cell_,
            .shapes = shapes_for(cell_, std::move(shapes)),
            .values = kValuesLevels[levels[kValuesAxis]],
            .quantizations = quantizations_[levels[kQuantizationAxis]],
            .parameters = {static_cast<Rounding>(levels[kRoundingAxis])},
            .layouts = kLayoutLevels[levels[kLayoutAxis]],
            .placement = static_cast<Placement>(levels[kPlacementAxis])};
  if (needs_parameters(cell_.op)) {
    // Many of the other sets make the result the same for most inputs.
    const std::vector<Parameters> sets = parameter_sets(cell_, test.quantizations.out);
    const Parameters set = random.one_in(3) ? random.pick(sets) : sets.front();
    test.parameters = {test.parameters.rounding, set.alpha, set.clamp};
  }
  if (cell_.op == Op::select) test.layouts.inputs[2] = test.layouts.inputs[random.below(2)];
  if (levels[kReshapeAxis] != 0)
    test.reshaped_from = shapes_for(cell_, choose_first_shapes(random));
  if (levels[kInPlaceAxis] != 0) test.in_place = choose_in_place(cell_, test.shapes, random);
  if (levels[kRangeAxis] != 0) test.range = choose_range(test.shapes, random);
  if (levels[kThreadsAxis] != 0) {
    test.threads = 3;
    test.grain = 1;
  }
  return test;
}

}  // namespace ew
