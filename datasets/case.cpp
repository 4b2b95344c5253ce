#include "datasets/case.hpp"

#include <fmt/core.h>

#include "core/shapes.hpp"
#include "datasets/random.hpp"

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
  if (test.in_place != InPlace::no && !can_run_in_place(test.cell, test.shapes, test.in_place)) {
    return invalid("an input that is also the output needs its shape and element size");
  }
  const Range range = test.range.value_or(Range{});
  if (range.begin < 0 || range.begin > range.end || range.end > problem.all().end) {
    return invalid("the range is not within the output's elements");
  }
  for (const TensorInfo* tensor : {&problem.a, &problem.b, &problem.out}) {
    if (span_bytes(*tensor) > kMaxCaseSpan * static_cast<std::int64_t>(size_of(tensor->type))) {
      return invalid(fmt::format("a tensor spans over the limit of {} elements", kMaxCaseSpan));
    }
  }
  return {};
}

}  // namespace

Case plain_case(const Case& like, const ShapePair& shapes) {
  return {.cell = like.cell,
          .shapes = {shapes.a, is_unary(like.cell.op) ? Shape{} : shapes.b},
          .values = like.values,
          .from = like.from,
          .rounds = like.rounds,
          .constant = like.constant,
          .quantizations = like.quantizations,
          .rounding = like.rounding};
}

Case with_constant(Case test, Pair inputs) {
  test.values = Values::constant;
  test.from = 0;
  test.rounds = 1;
  test.constant = {inputs.a, is_unary(test.cell.op) ? 0 : inputs.b};
  return test;
}

bool can_run_in_place(const Cell& cell, const ShapePair& shapes, InPlace input) {
  const bool first = input == InPlace::a;
  if (size_of(first ? cell.a : cell.b) != size_of(cell.out)) return false;
  if (is_unary(cell.op)) return first;
  const Result<Shape> out = broadcast(shapes.a, shapes.b);
  return out && *out == (first ? shapes.a : shapes.b);
}

Result<Problem> problem_of(const Case& test) {
  const Cell& cell = test.cell;
  const Result<Shape> out = broadcast(test.shapes.a, test.shapes.b);
  if (!out) return out.status();
  for (const Shape* shape : {&test.shapes.a, &test.shapes.b, &*out}) {
    if (Status status = check_size(*shape); !status) return status;
  }
  const Layouts& layouts = test.layouts;
  const auto input = [&](InPlace which, Type type, const Shape& shape, Layout own, Quantization q) {
    return TensorInfo{type, shape, strides_of(shape, test.in_place == which ? layouts.out : own),
                      q};
  };
  Operation operation{cell.op,
                      input(InPlace::a, cell.a, test.shapes.a, layouts.a, test.quantizations.a),
                      {},
                      {cell.out, {}, strides_of(*out, layouts.out), test.quantizations.out},
                      cell.overflow,
                      test.rounding};
  if (!is_unary(cell.op)) {
    operation.b = input(InPlace::b, cell.b, test.shapes.b, layouts.b, test.quantizations.b);
  }
  Result<Problem> problem = resolve(operation);
  if (!problem) return problem;
  if (Status status = check_run_options(test, *problem); !status) return status;
  return problem;
}

Result<Problem> problem_before_reshape(const Case& test) {
  return problem_of(plain_case(test, *test.reshaped_from));
}

std::uint64_t mix(std::uint64_t hash, const Cell& cell) {
  for (const Type type : {cell.a, cell.b, cell.out}) hash = mix(hash, static_cast<unsigned>(type));
  return mix(mix(hash, static_cast<unsigned>(cell.op)), static_cast<unsigned>(cell.overflow));
}

}  // namespace ew
