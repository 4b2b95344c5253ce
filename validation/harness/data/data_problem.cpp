#include "validation/harness/data/data_problem.hpp"

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/shapes.hpp"
#include "validation/harness/selection/scale_options.hpp"

namespace ew {
namespace {

[[noreturn]] void refuse(std::string reason) { throw Error(invalid(std::move(reason))); }

Type file_type(Op op, const TensorSource& file) {
  if (file.dtype() == npy::dtype_of(Type::boolean) && signature(op).types.has(Type::boolean))
    return Type::boolean;
  if (const std::optional<Type> type = npy::type_of(*file.dtype())) return *type;
  refuse(fmt::format("{} holds {}; give --type to read it as a type that holds its values exactly",
                     file.label(), name(*file.dtype())));
}

Type type_of_a(Op op, const OpOptions& options, const TensorSource& a, const TensorSource* b) {
  if (options.type) return parse_type(*options.type).value();
  if (a.dtype()) return file_type(op, a);
  if (options.type_b) return parse_type(*options.type_b).value();
  return b != nullptr && b->dtype() ? file_type(op, *b) : Type::f32;
}

Type type_of_b(const OpOptions& options, const Operation& operation, const TensorSource& a,
               const TensorSource& b) {
  if (options.type_b) return parse_type(*options.type_b).value();
  if (!b.dtype()) return operation.a.type;
  if (!options.type) return file_type(operation.op, b);
  const Type own = npy::type_of(*b.dtype()).value_or(operation.a.type);
  const bool widens = b.dtype() != a.dtype() &&
                      index_of(Cell{operation.op, {operation.a.type, own}, Type::s16}) < kCellCount;
  return widens ? own : operation.a.type;
}

Type quantized_form(Type type) {
  if (const std::optional<Type> quantized = quantized_form_of(type)) return *quantized;
  refuse(fmt::format("--qa, --qb and --qo are for u8, s8 and s16 codes, not {}; see --type",
                     name(type)));
}

void apply_cast_quantization(const OpOptions& options, Operation& operation) {
  if (options.qa) {
    operation.a.type = quantized_form(operation.a.type);
    operation.a.quantization = quantization_option("--qa", *options.qa);
  }
  if (options.qo && operation.out.type) {
    operation.out.type = quantized_form(*operation.out.type);
    operation.out.quantization = quantization_option("--qo", *options.qo);
  }
}

void apply_quantization(const OpOptions& options, Operation& operation) {
  if (!options.qa && !options.qb && !options.qo) return;
  if (operation.op == Op::cast) return apply_cast_quantization(options, operation);
  if (!options.qa) refuse("--qb and --qo need --qa too");
  operation.a.type = quantized_form(operation.a.type);
  operation.a.quantization = quantization_option("--qa", *options.qa);
  if (operation.b) {
    operation.b->type = quantized_form(operation.b->type);
    operation.b->quantization = quantization_option("--qb", options.qb.value_or(*options.qa));
  }
  if (is_comparison(operation.op)) {
    if (options.qo) refuse("--qo does not apply: a comparison's output is plain u8");
    return;
  }
  if (operation.out.type) operation.out.type = quantized_form(*operation.out.type);
  if (options.qo) operation.out.quantization = quantization_option("--qo", *options.qo);
}

Operation describe(Op op, const OpOptions& options, const TensorSource& a, const TensorSource* b) {
  if (b == nullptr && is_unary(op) && (options.type_b || options.qb)) {
    refuse(fmt::format("{} takes one input, so --type-b and --qb do not apply", name(op)));
  }
  Operation operation{op, {type_of_a(op, options, a, b), a.shape()}};
  if (b != nullptr) operation.b = {type_of_b(options, operation, a, *b), b->shape()};
  if (options.out_type) operation.out.type = parse_type(*options.out_type).value();
  if (options.overflow) operation.overflow = parse_overflow(*options.overflow).value();
  if (options.rounding) operation.rounding = parse_rounding(*options.rounding).value();
  if (options.alpha) operation.alpha = alpha_option(*options.alpha);
  if (options.clamp) operation.clamp = clamp_option(*options.clamp);
  if (op == Op::cast && !options.out_type) refuse("cast needs --out-type");
  apply_quantization(options, operation);
  return operation;
}

void check_memory(const std::string& role, const TensorInfo& tensor,
                  std::optional<std::uint64_t> limit) {
  const std::uint64_t most = limit.value_or(half_of_ram());
  if (static_cast<std::uint64_t>(span_bytes(tensor)) <= most) return;
  refuse(fmt::format("{}, {} {}, takes {} bytes, over the --max-memory limit of {}", role,
                     name(tensor.type), to_string(tensor.shape), span_bytes(tensor), most));
}

}  // namespace

DataProblem::DataProblem(const DataRequest& options) {
  const Op op = parse_op(options.op).value();
  if (!options.inputs[0]) refuse("input a is missing");
  if (options.inputs[2] && op != Op::select) refuse("only select takes -c");
  for (std::size_t i = 0; i < kMaxInputs && options.inputs[i]; ++i) {
    sources_.emplace_back(fmt::format("-{}", kInputNames[i]), *options.inputs[i]);
  }
  const TensorSource* b = sources_.size() > 1 ? &sources_[1] : nullptr;
  Operation operation = describe(op, options.op_options, sources_[0], b);
  if (sources_.size() > 2) operation.c = {Type::boolean, sources_[2].shape()};
  problem_ = resolve(operation).value();
  check_memory("the result", problem_.out, options.max_memory);
  for (std::size_t i = 0; i < problem_.inputs.size(); ++i) {
    check_memory(fmt::format("input {}", kInputNames[i]), problem_.inputs[i], options.max_memory);
  }
}

PerInput<const void*> DataProblem::load() {
  PerInput<const void*> addresses = {};
  for (std::size_t i = 0; i < problem_.inputs.size(); ++i) {
    addresses[i] = loaded_.emplace_back(sources_[i].load(problem_.inputs[i].type)).data();
  }
  return addresses;
}

}  // namespace ew
