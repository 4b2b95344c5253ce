#include "core/problem.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/shapes.hpp"

namespace ew {
namespace {

template <class Enum>
bool among_first(Enum value, std::size_t count) {
  return static_cast<std::size_t>(value) < count;
}

Status check_enumerators(const Operation& operation) {
  if (!among_first(operation.op, kOps.size())) return invalid("the op is not one of ew::Op");
  for (const Type type : {operation.a.type, operation.b ? operation.b->type : Type::f32,
                          operation.out.type.value_or(Type::f32)}) {
    if (!among_first(type, kTypes.size())) return invalid("a type is not one of ew::Type");
  }
  if (!among_first(operation.overflow, 2)) return invalid("the policy is not one of ew::Overflow");
  if (!among_first(operation.rounding, 3)) return invalid("the mode is not one of ew::Rounding");
  return {};
}

Status no_such_cell(const Cell& cell) {
  const std::string op(name(cell.op));
  std::string reason = op + " is not defined for " + std::string(name(cell.a));
  if (!info(cell.op).types.has(cell.a)) {
    reason += "; it takes";
    for (const TypeInfo& row : kTypes) {
      if (info(cell.op).types.has(row.type)) reason.append(" ").append(row.name);
    }
    return invalid(reason);
  }
  if (!is_unary(cell.op)) reason.append(" with ").append(name(cell.b));
  return invalid(reason.append(" into ").append(name(cell.out)));
}

Result<Cell> find_cell(const Operation& operation) {
  const Op op = operation.op;
  if (is_unary(op) == operation.b.has_value()) {
    return invalid(std::string(name(op)) + (is_unary(op) ? " takes one input, but b was given"
                                                         : " takes two inputs, but b is missing"));
  }
  const Type a = operation.a.type;
  const Type b = operation.b ? operation.b->type : a;
  const Type arithmetic_out = a == Type::u8 && b == Type::s16 ? b : a;
  const Cell cell{op, a, b,
                  operation.out.type.value_or(is_comparison(op) ? Type::u8 : arithmetic_out),
                  policy_matters(op, a) ? operation.overflow : Overflow::wrap};
  if (index_of(cell) == kCellCount) return no_such_cell(cell);
  return cell;
}

Status check_quantization(Type type, Quantization quantization) {
  if (!std::isnormal(quantization.scale) || quantization.scale < 0) {
    std::array<char, 32> text{};
    std::to_chars(text.data(), text.data() + text.size() - 1, quantization.scale);
    return invalid("scale " + std::string(text.data()) + " is not a positive, finite, normal f32");
  }
  const std::int32_t zero = quantization.zero_point;
  if (type == Type::qsymm16 && zero != 0) {
    return invalid("qsymm16 has zero point 0, not " + std::to_string(zero));
  }
  const TypeInfo& row = info(type);
  if (zero < row.min || zero > row.max) {
    return invalid("zero point " + std::to_string(zero) + " is outside the codes of " +
                   std::string(row.name) + ", " + std::to_string(row.min) + " to " +
                   std::to_string(row.max));
  }
  return {};
}

// Checks the tensor and fills in its defaults.
Status complete(const char* role, TensorInfo& tensor) {
  Status status = check_layout(tensor);
  if (status && is_quantized(tensor.type)) {
    status = check_quantization(tensor.type, tensor.quantization);
  }
  if (!status) return invalid(std::string(role) + ": " + status.reason());
  if (tensor.strides.empty()) tensor.strides = contiguous_strides(tensor.shape);
  if (!is_quantized(tensor.type)) tensor.quantization = {};
  return {};
}

}  // namespace

Result<Problem> resolve(const Operation& operation) {
  if (Status status = check_enumerators(operation); !status) return status;
  const Result<Cell> cell = find_cell(operation);
  if (!cell) return cell.status();

  Problem problem{*cell, operation.rounding, operation.a, operation.b.value_or(operation.a), {}};
  if (Status status = complete("input a", problem.a); !status) return status;
  if (Status status = complete("input b", problem.b); !status) return status;

  Result<Shape> shape = broadcast(problem.a.shape, problem.b.shape);
  if (!shape) return shape.status();
  const OutputSpec& spec = operation.out;
  if (spec.shape && *spec.shape != *shape) {
    return invalid("output: shape " + to_string(*spec.shape) + " is not the broadcast shape " +
                   to_string(*shape));
  }
  problem.out = {cell->out, std::move(*shape), spec.strides,
                 spec.quantization.value_or(problem.a.quantization)};
  if (Status status = complete("output", problem.out); !status) return status;
  if (!spec.strides.empty() && may_overlap_itself(problem.out)) {
    return invalid("output: under strides " + to_string(spec.strides) + ", two elements of shape " +
                   to_string(problem.out.shape) + " could share memory");
  }
  return problem;
}

Operation to_operation(const Problem& problem) {
  const TensorInfo& out = problem.out;
  return {problem.cell.op,
          problem.a,
          problem.unary() ? std::nullopt : std::optional(problem.b),
          {out.type, out.shape, out.strides, out.quantization},
          problem.cell.overflow,
          problem.rounding};
}

Status validate(const Operation& operation) { return resolve(operation).status(); }

Result<TensorInfo> infer_output(const Operation& operation) {
  Result<Problem> problem = resolve(operation);
  if (!problem) return problem.status();
  return std::move(problem->out);
}

}  // namespace ew
