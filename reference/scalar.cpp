#include "reference/scalar.hpp"

#include <algorithm>
#include <cmath>

#include "reference/ops/arithmetic.hpp"

namespace ew::reference {
namespace {

Bits fit_integer(const Cell& cell, ExactInteger result) {
  if (cell.out == Type::boolean) return (cell.op == Op::cast ? result : result & 1) != 0 ? 1 : 0;
  if (cell.overflow == Overflow::saturate) {
    result = std::clamp<ExactInteger>(result, info(cell.out).min, info(cell.out).max);
  }
  return static_cast<Bits>(result) & mask_of(cell.out);
}

Bits integer_result(const Cell& cell, const Operands& operands) {
  const ExactInteger result = exact_result(cell, operands);
  if (!is_float(cell.out)) return fit_integer(cell, result);
  return from_real(cell.out, double_for_rounding(static_cast<std::int64_t>(result)));
}

// A cast of a float to an integer or a bool.
Bits truncated(Type type, double value) {
  if (type == Type::boolean) return value != 0;
  if (std::isnan(value)) return 0;
  return from_real(type, std::clamp(value, static_cast<double>(info(type).min),
                                    static_cast<double>(info(type).max)));
}

Bits quantized(const Problem& problem, double real) {
  const Type type = problem.cell.out;
  const double steps = real / problem.out.quantization.scale;
  const double zero_point = problem.out.quantization.zero_point;
  if (std::isnan(steps)) return from_real(type, zero_point);
  const double code = round_to_whole(steps, problem.parameters.rounding) + zero_point;
  return from_real(type, std::clamp(code, static_cast<double>(info(type).min),
                                    static_cast<double>(info(type).max)));
}

// f64 has more than 2p + 2 bits, so rounding its sum, product, quotient or square root again is
// correct rounding.
Bits unclamped_result(const Problem& problem, const Operands& operands) {
  const Cell& cell = problem.cell;
  if (!is_float(cell.a()) && !is_quantized(cell.a())) return integer_result(cell, operands);
  const double real = real_result(problem, operands);
  if (is_quantized(cell.out)) return quantized(problem, real);
  return cell.op == Op::cast && !is_float(cell.out) ? truncated(cell.out, real)
                                                    : from_real(cell.out, real);
}

Bits clamped(const Problem& problem, Bits result) {
  const Type type = problem.cell.out;
  const auto [low, high] = clamp_bounds(problem);
  if (!is_float(type)) {
    return from_integer(
        type, std::clamp(to_integer(type, result), to_integer(type, low), to_integer(type, high)));
  }
  return from_real(type, ieee_minimum(ieee_maximum(to_real(type, result), to_real(type, low)),
                                      to_real(type, high)));
}

}  // namespace

Reals to_reals(const Problem& problem, const Operands& operands) {
  const Cell& cell = problem.cell;
  const bool has_codes = is_quantized(cell.a());
  const auto real = [&](std::size_t i) {
    if (i >= cell.inputs.size()) return 0.0;
    const double value = to_real(cell.inputs[i], operands[i]);
    return has_codes ? dequantize(value, problem.inputs[i].quantization) : value;
  };
  return {real(0), real(1), real(2), is_float(cell.a()) ? std::optional(cell.a()) : std::nullopt,
          problem.parameters.alpha.value_or(0)};
}

double real_result(const Problem& problem, const Operands& operands) {
  return record_of(problem.cell.op).definition.real(to_reals(problem, operands));
}

ExactInteger exact_result(const Cell& cell, const Operands& operands) {
  const auto integer = [&](std::size_t i) -> std::int64_t {
    if (i >= cell.inputs.size()) return 0;
    return cell.inputs[i] == Type::boolean ? operands[i] != 0
                                           : to_integer(cell.inputs[i], operands[i]);
  };
  return record_of(cell.op).definition.integer({integer(0), integer(1), integer(2)});
}

double dequantize(double code, Quantization quantization) {
  return (code - quantization.zero_point) * quantization.scale;
}

double round_to_whole(double value, Rounding rounding) {
  const double even = std::rint(value);
  const bool tie = std::fabs(value - even) == 0.5;
  if (!tie || rounding == Rounding::half_even) return even;
  return rounding == Rounding::half_up || value > 0 ? value + 0.5 : value - 0.5;
}

double unrounded_steps(const Problem& problem, const Operands& operands) {
  return real_result(problem, operands) / problem.out.quantization.scale;
}

std::pair<Bits, Bits> clamp_bounds(const Problem& problem) {
  const Type type = problem.cell.out;
  const auto element = [&](const Number& bound) {
    if (is_integer(type)) return from_integer(type, std::get<std::int64_t>(bound));
    const double real = std::get<double>(bound);
    return is_float(type) ? from_real(type, real) : quantized(problem, real);
  };
  return {element(problem.parameters.clamp->low), element(problem.parameters.clamp->high)};
}

Bits evaluate(const Problem& problem, const Operands& operands) {
  const Bits result = unclamped_result(problem, operands);
  return problem.parameters.clamp ? clamped(problem, result) : result;
}

}  // namespace ew::reference
