#include "cl/method.hpp"

#include <algorithm>

#include "cl/quantized.hpp"
#include "device_sources.hpp"

namespace ew::opencl {
namespace {

Status declined(const Cell& cell, const std::string& need) {
  return {Code::unsupported, name(cell) + " needs " + need + ", which the device lacks"};
}

Result<Method> float_method(const ListedOp& op, const Cell& cell, Features features) {
  if (op.has(kFloatsAsBits)) return Method{&op, "bits", {source::sign}};
  if (cell.a() == Type::f32 && !features.subnormals) return declined(cell, "f32 subnormals");
  if (cell.a() == Type::f32 && op.has(kDivides) && !features.exact_divide) {
    return declined(cell, "a correctly rounded f32 divide");
  }
  if (is_comparison(cell.op)) return Method{&op, "f32", {source::float_bits, source::compare}};
  if (!is_approximate(cell)) return Method{&op, "f32", {source::float_bits, source::float_exact}};
  return Method{&op, "f32", {source::float_bits, source::coefficients, source::float_approximate}};
}

Result<Method> quantized_method(const ListedOp& op, const Problem& problem, Features features) {
  const Cell& cell = problem.cell;
  if (is_comparison(cell.op)) {
    return Method{&op, "integer", {"#define QUANTIZED\n", source::compare}, comparison_weights};
  }
  if (is_unary(cell.op)) return Method{&op, "table", {source::lookup}, unary_table};
  if (cell.a() != Type::qsymm16) {
    return Method{&op, "estimate+table", {source::quantized8}, estimate_and_table};
  }
  if (features.fp64)
    return Method{&op, "f64", {source::rounding16, source::quantized16}, real_scales};
  if (!op.has(kLinear)) return declined(cell, "fp64");
  if (!has_whole_scales(problem)) {
    return declined(cell, "fp64 where one scale is over 2^10 times another");
  }
  return Method{&op, "integer", {source::rounding16, source::quantized16_integer}, whole_scales};
}

// Returns the op whose device function serves the cell. Sharing one saves building a program.
Op op_in_source(const ListedOp& op, const Cell& cell) {
  // The 8-bit quantized estimate of sub is that of add with a negative weight.
  if (cell.op == Op::sub && kQuantized8.has(cell.a())) return Op::add;
  return op.mirror_of.value_or(cell.op);
}

// Whether the result's bits depend on the sign of the integers that hold the inputs.
bool sign_matters(const ListedOp& op, const Cell& cell) {
  if (is_quantized(cell.a())) return is_comparison(cell.op) || cell.a() == Type::qsymm16;
  return !op.has(kWrapIgnoresSign) || is_widening(cell) || cell.overflow == Overflow::saturate;
}

std::string integer_type(std::size_t size, bool is_signed) {
  return std::string(is_signed ? "" : "u") + (size == 1 ? "char" : size == 2 ? "short" : "int");
}

}  // namespace

Result<Method> choose_method(const Problem& problem, Features features,
                             std::span<const ListedOp> list) {
  const Cell& cell = problem.cell;
  const ListedOp* op = find_listed(cell, list);
  if (op == nullptr) return Status(Code::unsupported, name(cell) + " has no OpenCL kernel");
  if (is_float(cell.a())) return float_method(*op, cell, features);
  if (is_quantized(cell.a())) return quantized_method(*op, problem, features);
  return Method{op, "integer", {is_comparison(cell.op) ? source::compare : source::integer}};
}

std::size_t lanes_of(const Cell& cell) {
  std::size_t widest = size_of(cell.out);
  for (const Type type : cell.inputs) widest = std::max(widest, size_of(type));
  return 16 / widest;
}

ProgramText program_text(const Method& method, const Cell& cell, std::size_t vector_bytes) {
  // Without -w, PoCL prints on the caller's stderr about loops that it chose not to unroll.
  ProgramText text{"", "-cl-std=CL1.2 -w"};
  if (method.op->has(kDivides) && cell.a() == Type::f32) {
    text.options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  const auto define = [&](const char* macro, const std::string& value) {
    text.source.append("#define ").append(macro).append(" ").append(value).append("\n");
  };
  const auto holder = [&](Type type) {
    return integer_type(size_of(type), info(type).min < 0 && sign_matters(*method.op, cell));
  };
  const bool only_a_table = is_unary(cell.op) && is_quantized(cell.a());
  if (!only_a_table) define("OP", "op_" + std::string(name(op_in_source(*method.op, cell))));
  define("INPUTS", std::to_string(signature(cell.op).inputs));
  // The device's functions always take a and b. A unary op is given its one input as both.
  constexpr PerInput<const char*> kTypeMacros = {"A_TYPE", "B_TYPE", "C_TYPE"};
  for (std::size_t i = 0; i < cell.inputs.size(); ++i)
    define(kTypeMacros[i], holder(cell.inputs[i]));
  if (is_unary(cell.op)) define("B_TYPE", holder(cell.a()));
  define("OUT_TYPE", holder(cell.out));
  define("LANES", std::to_string(lanes_of(cell)));
  define("VECTORS", std::to_string(vector_bytes / 16));
  const bool saturates = cell.overflow == Overflow::saturate;
  define("OUT_MIN", saturates ? std::to_string(info(cell.out).min) : "0");
  define("OUT_MAX", saturates ? std::to_string(info(cell.out).max) : "0");
  define("SATURATE", saturates ? "1" : "0");

  text.source.append(source::lanes).append(source::views);
  for (const std::string_view part : method.sources) text.source.append(part);
  text.source.append(source::kernel);
  return text;
}

}  // namespace ew::opencl
