#include "datasets/case.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/shapes.hpp"
#include "support/random.hpp"

namespace ew {
namespace {

// The axes in the order of memory, the innermost first.
std::vector<std::size_t> axis_order(std::size_t rank, Layout layout) {
  std::vector<std::size_t> order(rank);
  std::iota(order.rbegin(), order.rend(), 0);
  if (rank < 2) return order;
  if (layout == Layout::transposed) std::ranges::reverse(order);
  if (layout == Layout::swapped) std::swap(order[0], order[1]);
  if (layout == Layout::channels_last) std::rotate(order.begin(), order.end() - 2, order.end() - 1);
  if (layout == Layout::channels_first)
    std::rotate(order.begin(), order.begin() + 1, order.end() - 1);
  return order;
}

Strides strides_of(const Shape& shape, Layout layout) {
  if (layout == Layout::dense || shape.empty()) return {};
  Strides strides(shape.size());
  std::int64_t stride = layout == Layout::strided ? 2 : 1;
  for (const std::size_t axis : axis_order(shape.size(), layout)) {
    if (layout == Layout::expanded && axis + 1 == shape.size()) continue;
    strides[axis] = stride;
    stride *= std::max<std::int64_t>(shape[axis], 1);
    if (layout == Layout::padded) stride += 3;
  }
  if (layout == Layout::repeated) strides.front() = 0;
  if (layout == Layout::sliced) strides.front() *= 2;
  return strides;
}

std::int64_t most_elements(const Case& test) {
  return is_tiled(test) ? kMaxTiledSpan : kMaxCaseSpan;
}

// Done before any stride is worked out, so that none can overflow.
Status check_size(const Case& test, const Shape& shape) {
  double count = 1;
  double tile = 1;
  for (const std::int64_t extent : shape) {
    count *= std::max(static_cast<double>(extent), 1.0);
    tile *= std::max(static_cast<double>(std::min(extent, test.period)), 1.0);
  }
  const std::int64_t limit = tile > kMaxCaseSpan ? kMaxCaseSpan : most_elements(test);
  if (count <= static_cast<double>(limit)) return check_layout({Type::u8, shape});
  return invalid(fmt::format("shape {} is over the limit of {} elements", to_string(shape), limit));
}

Status check_memory_options(const Case& test) {
  const Cell& cell = test.cell;
  if (test.same_inputs && (is_unary(cell.op) || cell.a() != cell.b() ||
                           test.shapes[0] != test.shapes[1] || test.in_place.value_or(0) != 0)) {
    return invalid("same_inputs needs two inputs of one type and shape, and not in_place=b");
  }
  if (test.skews != Skews{} && test.placement != Placement::start &&
      test.placement != Placement::watched) {
    return invalid("skew needs at=start or at=watched");
  }
  if (test.period == 1) return invalid("a period is at least 2");
  if (test.placement == Placement::watched && test.period > 0) {
    return invalid("at=watched takes no period");
  }
  return {};
}

Status check_run_options(const Case& test, const Problem& problem) {
  if (test.in_place.has_value() && !can_run_in_place(test.cell, test.shapes, *test.in_place)) {
    return invalid("an input that is also the output needs its shape and element size");
  }
  const Range range = test.range.value_or(Range{});
  if (range.begin < 0 || range.begin > range.end || range.end > problem.all().end) {
    return invalid("the range is not within the output's elements");
  }
  const auto too_wide = [&](const TensorInfo& tensor) {
    return span_bytes(tensor) >
           most_elements(test) * static_cast<std::int64_t>(size_of(tensor.type));
  };
  if (too_wide(problem.out) ||
      std::any_of(problem.inputs.begin(), problem.inputs.end(), too_wide)) {
    return invalid(
        fmt::format("a tensor spans over the limit of {} elements", most_elements(test)));
  }
  return check_memory_options(test);
}

}  // namespace

std::vector<std::size_t> tensors_of(const Cell& cell) {
  std::vector<std::size_t> tensors(cell.inputs.size() + 1);
  std::iota(tensors.begin(), tensors.end(), 0);
  tensors.back() = kOutput;
  return tensors;
}

bool is_tiled(const Case& test) {
  return test.period > 0 && test.layouts.out == Layout::dense && !test.range;
}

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

Shape output_shape(const Case& test) { return output_shape(test.shapes).value(); }

std::int64_t output_count(const Case& test) { return element_count(output_shape(test)); }

Layout layout_of(const Case& test, std::size_t tensor) {
  if (test.same_inputs && tensor == 1) tensor = 0;
  return test.layouts[test.in_place == tensor ? kOutput : tensor];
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
          .parameters = like.parameters,
          .seed = like.seed,
          .period = like.period,
          .data = like.data};
}

Case with_constant(Case test, const Operands& operands) {
  test.values = Values::constant;
  test.from = 0;
  test.rounds = 1;
  test.moved = false;
  test.seed.reset();
  test.data = 0;
  test.constant = {};
  std::copy_n(operands.begin(), test.cell.inputs.size(), test.constant.begin());
  return test;
}

bool can_run_in_place(const Cell& cell, const InputShapes& shapes, std::size_t input) {
  if (input >= std::min<std::size_t>(cell.inputs.size(), 2) ||
      size_of(cell.inputs[input]) != size_of(cell.out))
    return false;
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
    if (Status status = check_size(test, shape); !status) return status;
    inputs.push_back({cell.inputs[i], shape, strides_of(shape, layout_of(test, i)),
                      test.quantizations.inputs[i]});
  }
  if (Status status = check_size(test, *out); !status) return status;
  const OutputSpec spec{cell.out, {}, strides_of(*out, test.layouts.out), test.quantizations.out};
  Result<Problem> problem = resolve(make_operation(cell, inputs, spec, test.parameters));
  if (!problem) return problem;
  if (Status status = check_run_options(test, *problem); !status) return status;
  return problem;
}

Result<Problem> problem_before_reshape(const Case& test) {
  return problem_of(plain_case(test, *test.reshaped_from));
}

Case other_job(const Case& test, const InputShapes& shapes) {
  Case other = plain_case(test, shapes);
  for (const std::size_t tensor : tensors_of(test.cell)) {
    const Type type = type_of(test.cell, tensor);
    if (!is_quantized(type)) continue;
    Quantization& q = other.quantizations[tensor];
    const float factor = tensor == kOutput ? 3 : 1.25F + 0.5F * static_cast<float>(tensor);
    q.scale = q.scale < 1e30F ? q.scale * factor : q.scale / factor;
    if (type != Type::qsymm16) q.zero_point ^= 9;
  }
  return other;
}

std::uint64_t mix(std::uint64_t hash, const Cell& cell) {
  for (const Type type : {cell.a(), cell.b(), cell.out})
    hash = mix(hash, static_cast<unsigned>(type));
  return mix(mix(hash, static_cast<unsigned>(cell.op)), static_cast<unsigned>(cell.overflow));
}

}  // namespace ew
