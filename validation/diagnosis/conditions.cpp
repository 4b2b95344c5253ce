#include "validation/diagnosis/conditions.hpp"

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr auto kConditions = std::to_array<Condition>({
    {Path::threads, [](const Case& c) { return c.threads > 1; },
     [](Case& c) {
       c.threads = 1;
       c.grain = 0;
     }},
    {Path::range, [](const Case& c) { return c.range.has_value(); },
     [](Case& c) { c.range.reset(); }},
    {Path::reshape, [](const Case& c) { return c.reshaped_from.has_value(); },
     [](Case& c) { c.reshaped_from.reset(); }},
    {Path::in_place, [](const Case& c) { return c.in_place != InPlace::no; },
     [](Case& c) {
       (c.in_place == InPlace::a ? c.layouts.a : c.layouts.b) = c.layouts.out;
       c.in_place = InPlace::no;
     }},
    {Path::strides, [](const Case& c) { return c.layouts != Layouts{}; },
     [](Case& c) { c.layouts = {}; }},
    {Path::a_broadcast, [](const Case& c) { return c.shapes.a != output_shape(c); },
     [](Case& c) { c.shapes.a = output_shape(c); }},
    {Path::b_broadcast,
     [](const Case& c) { return !is_unary(c.cell.op) && c.shapes.b != output_shape(c); },
     [](Case& c) { c.shapes.b = output_shape(c); }},
    {Path::rank, [](const Case& c) { return output_shape(c).size() != 1; },
     [](Case& c) {
       const Shape flat = {element_count(output_shape(c))};
       c.shapes = plain_case(c, {flat, flat}).shapes;
     }},
});

}  // namespace

std::span<const Condition> conditions() { return kConditions; }

Shape output_shape(const Case& test) { return broadcast(test.shapes.a, test.shapes.b).value(); }

std::string_view phrase_of(Path path) {
  constexpr auto kPhrases = std::to_array<std::string_view>(
      {"", "only in the tail", "only at some alignments", "only on several threads",
       "only for a part of the output", "only after a reshape", "only in place",
       "only with strides", "only when the first input broadcasts",
       "only when the second input broadcasts", "only at some ranks", "only at some lengths",
       "only on a later run: state is kept", "only beside certain other values"});
  return kPhrases[static_cast<std::size_t>(path)];
}

}  // namespace ew
