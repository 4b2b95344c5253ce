#include "cl/method.hpp"

#include <algorithm>

#include "cl/casts.hpp"
#include "cl/limits.hpp"
#include "cl/quantized.hpp"
#include "device_sources.hpp"

namespace ew::opencl {
namespace {

Status declined(const Cell& cell, const std::string& need) {
  return {Code::unsupported, name(cell) + " needs " + need + ", which the device lacks"};
}

// No f16 is subnormal in f32, and f16 needs no exact division.
bool has_f32_range(Type type) { return type == Type::f32 || type == Type::bf16; }

bool works_on_bits(const ListedOp& op, const Cell& cell) {
  return !has_scales(cell) &&
         (op.has(kAlwaysBits) || (op.has(kFloatsAsBits) && is_float(cell.a())));
}

// Whether a device that flushes f32 subnormals would give some wrong results.
bool needs_subnormals(const ListedOp& op, const Cell& cell) {
  if (is_quantized(cell.a())) return cell.out == Type::bf16;
  // The other casts move bits, or give the same result for a subnormal as for zero.
  if (cell.op == Op::cast) return has_f32_range(cell.a()) && is_quantized(cell.out);
  return has_f32_range(cell.a()) && !op.has(kExactIfFlushing);
}

// Whether every method for the cell computes in f32. Integer division starts from an estimate.
bool needs_f32(const Cell& cell) {
  if (is_float(cell.a()) || is_float(cell.out)) return true;
  if (!has_scales(cell)) return cell.op == Op::div;
  return !is_comparison(cell.op) && !(kQuantized8.has(cell.a()) && kQuantized8.has(cell.out));
}

Arguments alpha_argument(const ListedOp&, const Problem& problem) {
  return {bytes_of(problem.parameters.alpha.value_or(0))};
}

Result<Method> float_method(const ListedOp& op, const Cell& cell, Features features) {
  const bool divides = has_f32_range(cell.a()) && op.has(kDivides);
  if (divides && !features.exact_divide && !features.allow_inexact_divide) {
    return declined(cell, "a correctly rounded f32 divide");
  }
  if (has_f32_range(cell.a()) && !features.subnormals && op.has(kExactIfFlushing)) {
    return Method{&op, "f32+integer", {source::float_flushing}};
  }
  if (is_comparison(cell.op)) return Method{&op, "f32", {source::float_bits, source::compare}};
  Method method{&op,
                "f32",
                {source::float_bits, source::float_exact},
                alpha_argument,
                divides && features.exact_divide};
  if (is_approximate(cell)) {
    method.sources = {source::float_bits, source::coefficients,
                      op.has(kActivation) ? source::activations : source::float_approximate};
  }
  method.sources.emplace_back(source::float_element);
  return method;
}

Result<Method> quantized_method(const ListedOp& op, const Problem& problem, Features features) {
  const Cell& cell = problem.cell;
  if (is_comparison(cell.op)) {
    return Method{&op, "integer", {"#define QUANTIZED\n", source::compare}, comparison_weights};
  }
  if (is_unary(cell.op) && kQuantized8.has(cell.a()) && kQuantized8.has(cell.out))
    return Method{&op, "table", {source::lookup}, unary_table};
  if (is_unary(cell.op)) {
    return Method{
        &op, "f32", {source::float_bits, source::rounding16, source::requantize}, cast_scales};
  }
  if (cell.a() != Type::qsymm16) {
    if (!features.fast_fma || !features.ieee_f32)
      return Method{&op, "table", {source::lookup}, binary_table};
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
  if (cell.op == Op::relu) return Op::clamp;
  return op.mirror_of.value_or(cell.op);
}

// Whether the result's bits depend on the sign of the integers that hold the inputs.
bool sign_matters(const ListedOp& op, const Cell& cell) {
  if (cell.op == Op::cast || works_on_bits(op, cell)) return false;
  if (is_quantized(cell.a()))
    return is_comparison(cell.op) || (cell.a() == Type::qsymm16 && !is_unary(cell.op));
  return !op.has(kWrapIgnoresSign) || is_widening(cell) || cell.overflow == Overflow::saturate;
}

std::string integer_type(std::size_t size, bool is_signed) {
  return std::string(is_signed ? "" : "u") + (size == 1   ? "char"
                                              : size == 2 ? "short"
                                              : size == 4 ? "int"
                                                          : "long");
}

const char* float_format(Type type) {
  if (!is_float(type)) return "NOT_FLOAT";
  return type == Type::f32 ? "FORMAT_F32" : type == Type::f16 ? "FORMAT_F16" : "FORMAT_BF16";
}

}  // namespace

Result<Method> choose_method(const Problem& problem, Features features,
                             std::span<const ListedOp> list) {
  const Cell& cell = problem.cell;
  const ListedOp* op = find_listed(cell, list);
  if (op == nullptr) return Status(Code::unsupported, name(cell) + " has no OpenCL kernel");
  if (works_on_bits(*op, cell)) {
    const bool is_logical = cell.a() == Type::boolean && cell.op != Op::select;
    return Method{op, "bits", {is_logical ? "#define BOOLEAN\n" : "", source::bits}};
  }
  if (!features.ieee_f32 && needs_f32(cell))
    return declined(cell, "f32 that rounds to nearest and has infinities and NaNs");
  if (!features.f16_subnormals && (cell.a() == Type::f16 || cell.out == Type::f16))
    return declined(cell, "f16 subnormals");
  if (needs_subnormals(*op, cell) && !features.subnormals && !features.allow_flushing) {
    return declined(cell, "f32 subnormals");
  }
  if (has_scales(cell)) return quantized_method(*op, problem, features);
  if (cell.op == Op::cast)
    return Method{op, "convert", {source::float_bits, source::cast}, cast_limits};
  if (is_float(cell.a())) return float_method(*op, cell, features);
  if (is_comparison(cell.op)) return Method{op, "integer", {source::compare}};
  return Method{op, "integer", {cell.a() == Type::s64 ? source::integer64 : source::integer}};
}

std::size_t lanes_of(const Cell& cell) {
  std::size_t widest = size_of(cell.out);
  for (const Type type : cell.inputs) widest = std::max(widest, size_of(type));
  return 16 / widest;
}

ProgramText program_text(const Method& method, const Cell& cell, std::size_t vector_bytes) {
  // Without -w, PoCL prints on the caller's stderr about loops that it chose not to unroll.
  ProgramText text{"", "-cl-std=CL1.2 -w"};
  if (method.exact_divide) text.options += " -cl-fp32-correctly-rounded-divide-sqrt";
  const auto define = [&](const char* macro, const std::string& value) {
    text.source.append("#define ").append(macro).append(" ").append(value).append("\n");
  };
  const auto holder = [&](Type type) {
    return integer_type(size_of(type), info(type).min < 0 && sign_matters(*method.op, cell));
  };
  const bool constants_hold_op = is_unary(cell.op) && has_scales(cell);
  if (!constants_hold_op) define("OP", "op_" + std::string(name(op_in_source(*method.op, cell))));
  define("INPUTS", std::to_string(signature(cell.op).inputs));
  // The device's functions always take a and b. A unary op is given its one input as both.
  define("A_TYPE", holder(cell.a()));
  define("B_TYPE", holder(cell.b()));
  define("OUT_TYPE", holder(cell.out));
  if (!works_on_bits(*method.op, cell)) {
    define("A_FORMAT", float_format(cell.a()));
    define("OUT_FORMAT", float_format(cell.out));
  }
  define("CLAMPS", can_limit(cell.op) ? "1" : "0");
  define("LANES", std::to_string(lanes_of(cell)));
  define("VECTORS", std::to_string(vector_bytes / 16));
  const bool saturates = cell.overflow == Overflow::saturate && cell.op != Op::cast;
  define("OUT_MIN", saturates ? std::to_string(info(cell.out).min) : "0");
  define("OUT_MAX", saturates ? std::to_string(info(cell.out).max) : "0");
  define("SATURATE", saturates ? "1" : "0");

  text.source.append(source::lanes).append(source::views).append(source::limits);
  for (const std::string_view part : method.sources) text.source.append(part);
  text.source.append(source::kernel);
  return text;
}

}  // namespace ew::opencl
