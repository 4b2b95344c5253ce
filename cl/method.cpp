#include "cl/method.hpp"

#include <algorithm>

#include "cl/quantized.hpp"
#include "device_sources.hpp"

namespace ew::opencl {
namespace {

Status declined(const Cell& cell, const std::string& need) {
  return {Code::unsupported, name(cell) + " needs " + need + ", which the device lacks"};
}

Result<Method> float_method(const Cell& cell, Features features) {
  if (cell.op == Op::neg || cell.op == Op::abs) return Method{"bits", {source::sign}};
  if (cell.a() == Type::f32 && !features.subnormals) return declined(cell, "f32 subnormals");
  if (cell.a() == Type::f32 && cell.op == Op::div && !features.exact_divide) {
    return declined(cell, "a correctly rounded f32 divide");
  }
  if (is_comparison(cell.op)) return Method{"f32", {source::float_bits, source::compare}};
  if (!is_approximate(cell)) return Method{"f32", {source::float_bits, source::float_exact}};
  return Method{"f32", {source::float_bits, source::coefficients, source::float_approximate}};
}

Result<Method> quantized_method(const Problem& problem, Features features) {
  const Cell& cell = problem.cell;
  if (is_comparison(cell.op)) {
    return Method{"integer", {"#define QUANTIZED\n", source::compare}, comparison_weights};
  }
  if (is_unary(problem.cell.op)) return Method{"table", {source::lookup}, unary_table};
  if (cell.a() != Type::qsymm16) {
    return Method{"estimate+table", {source::quantized8}, estimate_and_table};
  }
  if (features.fp64) return Method{"f64", {source::rounding16, source::quantized16}, real_scales};
  if (!is_linear(cell.op)) return declined(cell, "fp64");
  if (!has_whole_scales(problem)) {
    return declined(cell, "fp64 where one scale is over 2^10 times another");
  }
  return Method{"integer", {source::rounding16, source::quantized16_integer}, whole_scales};
}

// The op whose code serves the cell.
Op op_in_source(const Cell& cell) {
  if (cell.op == Op::greater) return Op::less;
  if (cell.op == Op::greater_equal) return Op::less_equal;
  if (cell.op == Op::sub && kQuantized8.has(cell.a())) return Op::add;  // With a negative weight.
  return cell.op;
}

// Whether the result's bits depend on the sign of the integers that hold the inputs.
bool sign_matters(const Cell& cell) {
  if (is_quantized(cell.a())) return is_comparison(cell.op) || cell.a() == Type::qsymm16;
  if (cell.op == Op::equal || cell.op == Op::not_equal) return false;
  return !has_flag(cell.op, kWidens) || is_widening(cell) || cell.overflow == Overflow::saturate;
}

std::string integer_type(std::size_t size, bool is_signed) {
  return std::string(is_signed ? "" : "u") + (size == 1 ? "char" : size == 2 ? "short" : "int");
}

}  // namespace

Result<Method> choose_method(const Problem& problem, Features features) {
  const Cell& cell = problem.cell;
  if (is_float(cell.a())) return float_method(cell, features);
  if (is_quantized(cell.a())) return quantized_method(problem, features);
  return Method{"integer", {is_comparison(cell.op) ? source::compare : source::integer}};
}

std::size_t lanes_of(const Cell& cell) {
  return 16 / std::max(size_of(cell.a()), size_of(cell.out));
}

ProgramText program_text(const Method& method, const Cell& cell, std::size_t vector_bytes) {
  // Without -w, PoCL prints on the caller's stderr about loops that it chose not to unroll.
  ProgramText text{"", "-cl-std=CL1.2 -w"};
  if (cell.op == Op::div && cell.a() == Type::f32) {
    text.options += " -cl-fp32-correctly-rounded-divide-sqrt";
  }
  const auto define = [&](const char* macro, const std::string& value) {
    text.source.append("#define ").append(macro).append(" ").append(value).append("\n");
  };
  const auto holder = [&](Type type) {
    return integer_type(size_of(type), info(type).min < 0 && sign_matters(cell));
  };
  const bool only_a_table = is_unary(cell.op) && is_quantized(cell.a());
  if (!only_a_table) define("OP", "op_" + std::string(name(op_in_source(cell))));
  define("INPUTS", std::to_string(signature(cell.op).inputs));
  define("A_TYPE", holder(cell.a()));
  define("B_TYPE", holder(cell.b()));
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
