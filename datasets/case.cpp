#include "datasets/case.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/shapes.hpp"
#include "support/random.hpp"

namespace ew {
namespace {

Strides strides_of(const Shape& shape, Layout layout) {
  if (layout == Layout::dense || shape.empty()) return {};
  Strides strides(shape.size());
  std::int64_t stride = layout == Layout::strided ? 2 : 1;
  for (std::size_t step = 0; step < shape.size(); ++step) {
    const std::size_t axis = layout == Layout::transposed ? step : shape.size() - 1 - step;
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
    if (layout == Layout::padded) stride += 3;
  }
  if (layout == Layout::repeated) strides.front() = 0;
  return strides;
}

// Done before any stride is worked out, so that none can overflow.
Status check_size(const Shape& shape) {
  double count = 1;
  for (const std::int64_t extent : shape) count *= std::max(static_cast<double>(extent), 1.0);
  if (count <= kMaxCaseSpan) return check_layout({Type::u8, shape});
  return invalid(
      fmt::format("shape {} is over the limit of {} elements", to_string(shape), kMaxCaseSpan));
}

Status check_run_options(const Case& test, const Problem& problem) {
  if (test.in_place.has_value() && !can_run_in_place(test.cell, test.shapes, *test.in_place)) {
    return invalid("an input that is also the output needs its shape and element size");
  }
  const Range range = test.range.value_or(Range{});
  if (range.begin < 0 || range.begin > range.end || range.end > problem.all().end) {
    return invalid("the range is not within the output's elements");
  }
  const auto too_wide = [](const TensorInfo& tensor) {
    return span_bytes(tensor) > kMaxCaseSpan * static_cast<std::int64_t>(size_of(tensor.type));
  };
  if (too_wide(problem.out) ||
      std::any_of(problem.inputs.begin(), problem.inputs.end(), too_wide)) {
    return invalid(fmt::format("a tensor spans over the limit of {} elements", kMaxCaseSpan));
  }
  return {};
}

}  // namespace

InputShapes shapes_for(const Cell& cell, InputShapes shapes) {
  for (std::size_t i = cell.inputs.size(); i < kMaxInputs; ++i) shapes[i].clear();
  return shapes;
}

InputShapes same_shapes(const Cell& cell, const Shape& shape) {
  InputShapes shapes;
  std::fill_n(shapes.begin(), cell.inputs.size(), shape);
  return shapes;
}

Result<Shape> output_shape(const InputShapes& shapes) {
  Result<Shape> out = shapes[0];
  for (std::size_t i = 1; out && i < kMaxInputs; ++i) {
    if (!shapes[i].empty()) out = broadcast(*out, shapes[i]);
  }
  return out;
}

unsigned operand_width(const Cell& cell) {
  unsigned width = 0;
  for (const Type type : cell.inputs) width += width_of(type);
  return width;
}

Case plain_case(const Case& like, const InputShapes& shapes) {
  return {.cell = like.cell,
          .shapes = shapes_for(like.cell, shapes),
          .values = like.values,
          .from = like.from,
          .rounds = like.rounds,
          .constant = like.constant,
          .quantizations = like.quantizations,
          .parameters = like.parameters};
}

Case with_constant(Case test, const Operands& operands) {
  test.values = Values::constant;
  test.from = 0;
  test.rounds = 1;
  test.constant = {};
  std::copy_n(operands.begin(), test.cell.inputs.size(), test.constant.begin());
  return test;
}

bool can_run_in_place(const Cell& cell, const InputShapes& shapes, std::size_t input) {
  if (input >= cell.inputs.size() || size_of(cell.inputs[input]) != size_of(cell.out)) return false;
  const Result<Shape> out = output_shape(shapes);
  return out && *out == shapes[input];
}

Result<Problem> problem_of(const Case& test) {
  const Cell& cell = test.cell;
  const Result<Shape> out = output_shape(test.shapes);
  if (!out) return out.status();
  InputList<TensorInfo> inputs;
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    const Shape& shape = test.shapes[i];
    if (Status status = check_size(shape); !status) return status;
    const Layout layout = test.in_place == i ? test.layouts.out : test.layouts.inputs[i];
    inputs.push_back(
        {cell.inputs[i], shape, strides_of(shape, layout), test.quantizations.inputs[i]});
  }
  if (Status status = check_size(*out); !status) return status;
  const OutputSpec spec{cell.out, {}, strides_of(*out, test.layouts.out), test.quantizations.out};
  Result<Problem> problem = resolve(make_operation(cell, inputs, spec, test.parameters));
  if (!problem) return problem;
  if (Status status = check_run_options(test, *problem); !status) return status;
  return problem;
}

Result<Problem> problem_before_reshape(const Case& test) {
  return problem_of(plain_case(test, *test.reshaped_from));
}

std::uint64_t mix(std::uint64_t hash, const Cell& cell) {
  for (const Type type : {cell.a(), cell.b(), cell.out})
    hash = mix(hash, static_cast<unsigned>(type));
  return mix(mix(hash, static_cast<unsigned>(cell.op)), static_cast<unsigned>(cell.overflow));
}

}  // namespace ew
