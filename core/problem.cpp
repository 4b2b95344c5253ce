#include "core/problem.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "core/parameters.hpp"
#include "core/shapes.hpp"

namespace ew {
namespace {

template <class Enum>
bool among_first(Enum value, std::size_t count) {
  return static_cast<std::size_t>(value) < count;
}

Status check_enumerators(const Operation& operation, const InputList<TensorInfo>& inputs) {
  if (!among_first(operation.op, kOps.size())) return invalid("the op is not one of ew::Op");
  bool known = among_first(operation.out.type.value_or(Type::f32), kTypes.size());
  for (const TensorInfo& input : inputs) known = known && among_first(input.type, kTypes.size());
  if (!known) return invalid("a type is not one of ew::Type");
  if (!among_first(operation.overflow, 2)) return invalid("the policy is not one of ew::Overflow");
  if (!among_first(operation.rounding, 3)) return invalid("the mode is not one of ew::Rounding");
  return {};
}

Status no_such_cell(const Cell& cell) {
  const std::string op(name(cell.op));
  std::string reason = op + " is not defined for " + std::string(name(cell.a()));
  if (!signature(cell.op).types.has(cell.a())) {
    reason += "; it takes";
    for (const TypeInfo& row : kTypes) {
      if (signature(cell.op).types.has(row.type)) reason.append(" ").append(row.name);
    }
    return invalid(reason);
  }
  for (std::size_t i = 1; i < cell.inputs.size(); ++i) {
    reason.append(" with ").append(name(cell.inputs[i]));
  }
  return invalid(reason.append(" into ").append(name(cell.out)));
}

Status check_input_count(Op op, std::size_t given) {
  constexpr PerInput<const char*> kCounts = {"one input", "two inputs", "three inputs"};
  const std::size_t wanted = signature(op).inputs;
  if (given == wanted) return {};
  return invalid(std::string(name(op)) + " takes " + kCounts[wanted - 1] + ", but " +
                 std::string(kInputNames[std::min(given, wanted)]) +
                 (given > wanted ? " was given" : " is missing"));
}

Result<Cell> find_cell(const Operation& operation, const InputList<TensorInfo>& inputs) {
  const Op op = operation.op;
  if (Status status = check_input_count(op, inputs.size()); !status) return status;
  if (op == Op::cast && !operation.out.type) return invalid("cast needs the type of its output");
  Cell cell{op, {}};
  for (const TensorInfo& input : inputs) cell.inputs.push_back(input.type);
  const Type arithmetic_out = cell.a() == Type::u8 && cell.b() == Type::s16 ? Type::s16 : cell.a();
  cell.out = operation.out.type.value_or(is_comparison(op) ? Type::u8 : arithmetic_out);
  if (policy_matters(cell)) cell.overflow = operation.overflow;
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
Status complete(TensorInfo& tensor) {
  Status status = check_layout(tensor);
  if (status && is_quantized(tensor.type)) {
    status = check_quantization(tensor.type, tensor.quantization);
  }
  if (!status) return status;
  if (tensor.strides.empty()) tensor.strides = contiguous_strides(tensor.shape);
  if (!is_quantized(tensor.type)) tensor.quantization = {};
  return {};
}

}  // namespace

InputList<TensorInfo> inputs_of(const Operation& operation) {
  InputList<TensorInfo> inputs;
  inputs.push_back(operation.a);
  if (operation.b) inputs.push_back(*operation.b);
  if (operation.c) inputs.push_back(*operation.c);
  return inputs;
}

Operation make_operation(const Cell& cell, const InputList<TensorInfo>& inputs,
                         const OutputSpec& out, const Parameters& parameters) {
  Operation operation{cell.op, inputs[0],        {},
                      out,     cell.overflow,    parameters.rounding,
                      {},      parameters.alpha, parameters.clamp};
  if (inputs.size() > 1) operation.b = inputs[1];
  if (inputs.size() > 2) operation.c = inputs[2];
  return operation;
}

Result<Problem> resolve(const Operation& operation) {
  Problem problem{.inputs = inputs_of(operation),
                  .parameters = {operation.rounding, operation.alpha, operation.clamp}};
  if (operation.c && !operation.b) return invalid("c was given, but b is missing");
  if (Status status = check_enumerators(operation, problem.inputs); !status) return status;
  const Result<Cell> cell = find_cell(operation, problem.inputs);
  if (!cell) return cell.status();
  problem.cell = *cell;
  if (Status status = complete_parameters(*cell, problem.parameters); !status) return status;
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    if (Status status = complete(problem.inputs[i]); !status) {
      return invalid("input " + std::string(kInputNames[i]) + ": " + status.reason());
    }
  }

  Result<Shape> shape = problem.a().shape;
  for (std::size_t i = 1; shape && i < problem.inputs.size(); ++i) {
    shape = broadcast(*shape, problem.inputs[i].shape);
  }
  if (!shape) return shape.status();
  const OutputSpec& spec = operation.out;
  if (spec.shape && *spec.shape != *shape) {
    return invalid("output: shape " + to_string(*spec.shape) + " is not the broadcast shape " +
                   to_string(*shape));
  }
  const Quantization usual = cell->out == cell->a() ? problem.a().quantization : Quantization();
  problem.out = {cell->out, std::move(*shape), spec.strides, spec.quantization.value_or(usual)};
  if (Status status = complete(problem.out); !status) return invalid("output: " + status.reason());
  if (!spec.strides.empty() && may_overlap_itself(problem.out)) {
    return invalid("output: under strides " + to_string(spec.strides) + ", two elements of shape " +
                   to_string(problem.out.shape) + " could share memory");
  }
  return problem;
}

Operation to_operation(const Problem& problem) {
  const TensorInfo& out = problem.out;
  return make_operation(problem.cell, problem.inputs,
                        {out.type, out.shape, out.strides, out.quantization}, problem.parameters);
}

Status validate(const Operation& operation) { return resolve(operation).status(); }

Result<TensorInfo> infer_output(const Operation& operation) {
  Result<Problem> problem = resolve(operation);
  if (!problem) return problem.status();
  return std::move(problem->out);
}

}  // namespace ew
