// The experiments on broadcasts, ranks and equal extents.
#include <fmt/format.h>

#include "core/shapes.hpp"
#include "validation/diagnosis/experiments.hpp"

namespace ew {
namespace {

void equalise_ranks(Case& test) {
  const std::size_t rank = output_shape(test).size();
  for (std::size_t i = 0; i < test.cell.inputs.size(); ++i)
    test.shapes[i].insert(test.shapes[i].begin(), rank - test.shapes[i].size(), 1);
}

void mirror(Case& test) {
  std::swap(test.shapes[0], test.shapes[1]);
  std::swap(test.layouts.inputs[0], test.layouts.inputs[1]);
  if (test.in_place) test.in_place = 1 - *test.in_place;
}

// Whether the fault shows with the other input broadcast, with or without its value.
bool fails_mirrored(const Experiments& experiments) {
  const Case& base = experiments.base();
  return experiments.fails(mirror) ||
         (base.values == Values::constant && base.cell.a() == base.cell.b() &&
          experiments.fails([](Case& c) {
            mirror(c);
            std::swap(c.constant[0], c.constant[1]);
          }));
}

void explain_broadcast(Experiments& experiments) {
  const Case base = experiments.base();
  if (is_unary(base.cell.op)) return;
  if (base.shapes[0].size() != base.shapes[1].size() &&
      experiments.depends_on(Factor::unequal_ranks, equalise_ranks)) {
    experiments.conclude(Factor::unequal_ranks, "only when the inputs' ranks differ");
  }
  const Shape out = output_shape(base);
  std::vector<std::size_t> sides;
  for (std::size_t i = 0; i < base.cell.inputs.size(); ++i) {
    const bool repeats = element_count(base.shapes[i]) != element_count(out);
    if (base.shapes[i] != out && (repeats || !experiments.needs(Factor::unequal_ranks)) &&
        experiments.depends_on(Factor::broadcast, [&](Case& c) { c.shapes[i] = out; })) {
      sides.push_back(i);
    }
  }
  if (sides.empty()) return;
  const bool either = sides.size() == 1 && sides[0] < 2 && fails_mirrored(experiments);
  bool said = false;
  for (const std::size_t side : sides) {
    const Condition& condition = broadcast_condition(side);
    if (either || !experiments.group().common.factors.has(condition.factor)) continue;
    experiments.conclude(condition.factor, phrase_of(condition.path));
    said = true;
  }
  experiments.conclude(Factor::broadcast, said ? "" : "only when an input broadcasts");
}

void explain_equal_extents(Experiments& experiments) {
  const Shape out = output_shape(experiments.base());
  for (std::size_t x = 0; x < out.size(); ++x) {
    for (std::size_t y = 0; y < x && out[x] > 1; ++y) {
      const auto grow_x = [&](Case& c) { set_extent(c, x, out[x] + 1); };
      const auto grow_y = [&](Case& c) { set_extent(c, y, out[y] + 1); };
      if (out[x] == out[y] && experiments.depends_on(Factor::equal_extents, grow_x) &&
          experiments.passes(grow_y) && experiments.fails([&](Case& c) {
            grow_x(c);
            grow_y(c);
          })) {
        return experiments.conclude(Factor::equal_extents,
                                    "only when two axes have the same extent");
      }
    }
  }
}

void explain_rank(Experiments& experiments) {
  const std::size_t rank = output_shape(experiments.base()).size();
  // These take two axes by their nature.
  const Factors of_matrices = {Factor::broadcast, Factor::strides, Factor::unequal_ranks,
                               Factor::equal_extents};
  if (rank == 1 || experiments.group().common.lowest_rank < rank ||
      (rank == 2 && experiments.group().explanation.needed.has_any(of_matrices))) {
    return;
  }
  const auto with_outer_axis = [&](bool added) {
    return [=](Case& c) {
      for (Shape& shape : std::span(c.shapes).first(c.cell.inputs.size())) {
        if (shape.size() != rank) continue;
        if (added) {
          shape.insert(shape.begin(), 2);
        } else {
          shape.erase(shape.begin());
        }
      }
    };
  };
  if (!experiments.depends_on(Factor::rank, with_outer_axis(rank == 0))) return;
  const bool higher = rank > 0 && experiments.fails(with_outer_axis(true));
  experiments.conclude(Factor::rank, fmt::format("{}: {}{}", phrase_of(CodePath::rank), rank,
                                                 higher ? " or more" : ""));
}

}  // namespace

void explain_shapes(Experiments& experiments) {
  explain_broadcast(experiments);
  // Other extents would take the range outside the output.
  if (experiments.base().range) return;
  explain_equal_extents(experiments);
  explain_rank(experiments);
}

}  // namespace ew
