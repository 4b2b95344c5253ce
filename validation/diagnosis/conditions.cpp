#include "validation/diagnosis/conditions.hpp"

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr auto kConditions = std::to_array<Condition>({
    {CodePath::threads, [](const Case& c) { return c.threads > 1; },
     [](Case& c) {
       c.threads = 1;
       c.grain = 0;
     }},
    {CodePath::range, [](const Case& c) { return c.range.has_value(); },
     [](Case& c) { c.range.reset(); }},
    {CodePath::reshape, [](const Case& c) { return c.reshaped_from.has_value(); },
     [](Case& c) { c.reshaped_from.reset(); }},
    {CodePath::in_place, [](const Case& c) { return c.in_place.has_value(); },
     [](Case& c) {
       c.layouts.inputs[*c.in_place] = c.layouts.out;
       c.in_place.reset();
     }},
    {CodePath::strides, [](const Case& c) { return c.layouts != Layouts{}; },
     [](Case& c) { c.layouts = {}; }},
    {CodePath::a_broadcast, [](const Case& c) { return c.shapes[0] != output_shape(c); },
     [](Case& c) { c.shapes[0] = output_shape(c); }},
    {CodePath::b_broadcast,
     [](const Case& c) { return !is_unary(c.cell.op) && c.shapes[1] != output_shape(c); },
     [](Case& c) { c.shapes[1] = output_shape(c); }},
    {CodePath::rank, [](const Case& c) { return output_shape(c).size() != 1; },
     [](Case& c) { c.shapes = same_shapes(c.cell, {element_count(output_shape(c))}); }},
});

}  // namespace

std::span<const Condition> conditions() { return kConditions; }

Shape output_shape(const Case& test) { return output_shape(test.shapes).value(); }

std::string_view phrase_of(CodePath path) {
  constexpr auto kPhrases = std::to_array<std::string_view>(
      {"", "only in the tail", "only at some alignments", "only on several threads",
       "only for a part of the output", "only after a reshape", "only in place",
       "only with strides", "only when the first input broadcasts",
       "only when the second input broadcasts", "only at some ranks", "only at some lengths",
       "only on a later run: state is kept", "only beside certain other values"});
  return kPhrases[static_cast<std::size_t>(path)];
}

}  // namespace ew
