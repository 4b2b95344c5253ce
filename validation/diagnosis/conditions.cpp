#include "validation/diagnosis/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/shapes.hpp"

namespace ew {
namespace {

constexpr auto kConditions = std::to_array<Condition>({
    {Factor::threads, CodePath::threads, [](const Case& c) { return c.threads > 1; },
     [](Case& c) {
       c.threads = 1;
       c.grain = 0;
     }},
    {Factor::range, CodePath::range, [](const Case& c) { return c.range.has_value(); },
     [](Case& c) { c.range.reset(); }},
    {Factor::reshape, CodePath::reshape, [](const Case& c) { return c.reshaped_from.has_value(); },
     [](Case& c) { c.reshaped_from.reset(); }},
    {Factor::other_job, CodePath::other_job,
     [](const Case& c) { return c.job_before.has_value() || c.job_after.has_value(); },
     [](Case& c) { c.job_before = c.job_after = std::nullopt; }},
    {Factor::old_output, CodePath::old_output,
     [](const Case& c) { return c.old_output != OldOutput::poison; },
     [](Case& c) { c.old_output = OldOutput::poison; }},
    {Factor::moved, CodePath::rerun, [](const Case& c) { return c.moved; },
     [](Case& c) { c.moved = false; }},
    {Factor::same_inputs, CodePath::same_inputs, [](const Case& c) { return c.same_inputs; },
     [](Case& c) {
       c.layouts.inputs[1] = layout_of(c, 1);
       c.same_inputs = false;
     }},
    {Factor::in_place, CodePath::in_place, [](const Case& c) { return c.in_place.has_value(); },
     [](Case& c) {
       c.layouts.inputs[*c.in_place] = c.layouts.out;
       c.in_place.reset();
     }},
    {Factor::strides, CodePath::strides, [](const Case& c) { return c.layouts != Layouts{}; },
     [](Case& c) { c.layouts = {}; }},
    {Factor::a_broadcast, CodePath::a_broadcast,
     [](const Case& c) { return c.shapes[0] != output_shape(c); },
     [](Case& c) { c.shapes[0] = output_shape(c); }},
    {Factor::b_broadcast, CodePath::b_broadcast,
     [](const Case& c) { return !is_unary(c.cell.op) && c.shapes[1] != output_shape(c); },
     [](Case& c) { c.shapes[1] = output_shape(c); }},
    {Factor::c_broadcast, CodePath::c_broadcast,
     [](const Case& c) { return c.cell.inputs.size() > 2 && c.shapes[2] != output_shape(c); },
     [](Case& c) { c.shapes[2] = output_shape(c); }},
    {Factor::rank, CodePath::rank, [](const Case& c) { return output_shape(c).size() != 1; },
     [](Case& c) { c.shapes = same_shapes(c.cell, {output_count(c)}); }},
});

// Those of the tensors that the case has, and that are quantized.
std::vector<std::size_t> quantized_among(std::vector<std::size_t> tensors, const Case& test) {
  std::erase_if(tensors, [&](std::size_t tensor) {
    return (tensor != kOutput && tensor >= test.cell.inputs.size()) ||
           !is_quantized(type_of(test.cell, tensor));
  });
  return tensors;
}

// One of the tensors has its zero point at one end of the codes.
ScaleCondition zero_point_at_an_end(const std::vector<std::size_t>& tensors, bool highest) {
  const auto end = [=](const Case& c) {
    const TypeInfo& codes = info(tensors.front() == kOutput ? c.cell.out : c.cell.a());
    return highest ? codes.max : codes.min;
  };
  const auto move_inwards = [=](Case& c) {
    for (const std::size_t tensor : quantized_among(tensors, c)) {
      std::int32_t& zero = c.quantizations[tensor].zero_point;
      if (zero == end(c)) zero += highest ? -1 : 1;
    }
  };
  const auto holds = [=](const Case& c) {
    return std::ranges::any_of(quantized_among(tensors, c), [&](std::size_t tensor) {
      return c.quantizations[tensor].zero_point == end(c);
    });
  };
  const std::string whose =
      tensors.size() == 1 ? "the zero point of " + tensor_name(tensors[0]) : "a zero point";
  return {{}, 0, holds, move_inwards, [=](const Case& c) {
            return fmt::format("only when {} is {}", whose, end(c));
          }};
}

ScaleCondition nonzero_zero_point(std::size_t tensor) {
  return {{},
          0,
          [=](const Case& c) {
            return !quantized_among({tensor}, c).empty() && c.quantizations[tensor].zero_point != 0;
          },
          [=](Case& c) { c.quantizations[tensor].zero_point = 0; },
          [=](const Case&) {
            return fmt::format("only when the zero point of {} is not 0", tensor_name(tensor));
          },
          true};
}

ScaleCondition equal_scales(std::size_t x, std::size_t y, int family) {
  return {
      {},
      family,
      [=](const Case& c) {
        return quantized_among({x, y}, c).size() == 2 &&
               c.quantizations[x].scale == c.quantizations[y].scale;
      },
      [=](Case& c) { c.quantizations[y].scale *= c.quantizations[y].scale < 1 ? 1.25F : 0.75F; },
      [=](const Case&) {
        return fmt::format("only when the scales of {} and {} are equal", tensor_name(x),
                           tensor_name(y));
      }};
}

// The tensors differ in their zero points or, if `scales_too`, in either part of their
// quantization.
ScaleCondition unlike_quantizations(bool scales_too, int family) {
  const auto make_alike = [=](Case& c) {
    if (c.cell.op == Op::cast && c.cell.a() != c.cell.out) return;
    for (const std::size_t tensor : quantized_among({1, kOutput}, c)) {
      c.quantizations[tensor].zero_point = c.quantizations[0].zero_point;
      if (scales_too) c.quantizations[tensor].scale = c.quantizations[0].scale;
    }
  };
  const auto holds = [=](const Case& c) {
    Case alike = c;
    make_alike(alike);
    return alike.quantizations != c.quantizations;
  };
  return {{},
          family,
          holds,
          make_alike,
          [=](const Case&) {
            return scales_too ? "only when the tensors are quantized differently"
                              : "only when the zero points differ";
          },
          scales_too};
}

bool has_equal_extents(Shape shape) {
  std::erase(shape, 1);
  std::ranges::sort(shape);
  return std::ranges::adjacent_find(shape) != shape.end();
}

}  // namespace

std::span<const Condition> conditions() { return kConditions; }

std::span<const ScaleCondition> scale_conditions() {
  static const std::vector<ScaleCondition> all = [] {
    std::vector<ScaleCondition> list;
    for (const bool highest : {true, false}) {
      for (const std::vector<std::size_t>& tensors :
           {std::vector<std::size_t>{0}, {1}, {kOutput}, {0, 1, kOutput}}) {
        list.push_back(zero_point_at_an_end(tensors, highest));
      }
    }
    list.insert(list.end(),
                {equal_scales(0, 1, 2), equal_scales(0, kOutput, 3), equal_scales(1, kOutput, 3),
                 unlike_quantizations(false, 4), unlike_quantizations(true, 4),
                 nonzero_zero_point(kOutput), nonzero_zero_point(0), nonzero_zero_point(1)});
    for (int i = static_cast<int>(Factor::first_scale_condition);
         ScaleCondition & condition : list) {
      condition.factor = static_cast<Factor>(i++);
    }
    return list;
  }();
  return all;
}

Factor strides_factor(std::size_t tensor) {
  return std::array{Factor::a_strides, Factor::b_strides, Factor::c_strides, Factor::out_strides}
      .at(tensor);
}

const Condition& broadcast_condition(std::size_t input) {
  const Factor factor =
      std::array{Factor::a_broadcast, Factor::b_broadcast, Factor::c_broadcast}.at(input);
  return *std::ranges::find(kConditions, factor, &Condition::factor);
}

Factors factors_in(const Case& test) {
  Factors factors;
  for (const Condition& condition : conditions())
    factors.add(condition.factor, condition.holds(test));
  for (const ScaleCondition& condition : scale_conditions())
    factors.add(condition.factor, condition.holds(test));
  for (const std::size_t tensor : tensors_of(test.cell))
    factors.add(strides_factor(tensor), layout_of(test, tensor) != Layout::dense);
  factors.add(Factor::broadcast,
              factors.has_any({Factor::a_broadcast, Factor::b_broadcast, Factor::c_broadcast}));
  factors.add(Factor::clamp, test.parameters.clamp && test.cell.op != Op::clamp);
  factors.add(Factor::unequal_ranks,
              !is_unary(test.cell.op) && test.shapes[0].size() != test.shapes[1].size());
  factors.add(Factor::equal_extents, has_equal_extents(output_shape(test)));
  return factors;
}

std::string_view phrase_of(CodePath path) {
  constexpr auto kPhrases = std::to_array<std::string_view>(
      {"", "only in the tail", "only at some alignments", "only on several threads",
       "only for a part of the output", "only after a reshape", "only in place",
       "only with strides", "only when the first input broadcasts",
       "only when the second input broadcasts", "only at some ranks", "only at some lengths",
       "only on a later run: state is kept", "only beside certain other values",
       "only when a and b are the same pointer", "depends on what the output held before",
       "only while another job is alive: state is shared", "only in the first call of a process",
       "only when the condition broadcasts"});
  return kPhrases[static_cast<std::size_t>(path)];
}

std::string tensor_name(std::size_t tensor) {
  return std::string(tensor == kOutput ? "the output" : kInputNames[tensor]);
}

}  // namespace ew
