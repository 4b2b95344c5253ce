#include "reference/scalar.hpp"

#include <algorithm>
#include <cmath>

namespace ew::reference {
namespace {

Bits integer_result(const Cell& cell, const Operands& operands) {
  ExactInteger result = exact_result(cell, operands);
  if (cell.overflow == Overflow::saturate) {
    result = std::clamp<ExactInteger>(result, info(cell.out).min, info(cell.out).max);
  }
  return static_cast<Bits>(result) & mask_of(cell.out);
}

// f64 has more than 2p + 2 bits, so rounding its sum, product or quotient again is correct
// rounding.
Bits float_result(const Cell& cell, const Operands& operands) {
  Reals reals = to_reals(cell, operands);
  reals.float_type = cell.a();
  return from_real(cell.out, record_of(cell.op).definition.real(reals));
}

double dequantized_result(const Problem& problem, const Operands& operands) {
  PerInput<double> reals = {};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
    const TensorInfo& input = problem.inputs[i];
    reals[i] = dequantize(to_real(input.type, operands[i]), input.quantization);
  }
  return record_of(problem.cell.op).definition.real({reals[0], reals[1], reals[2]});
}

Bits quantized_result(const Problem& problem, const Operands& operands) {
  const Type type = problem.cell.out;
  const double steps = unrounded_steps(problem, operands);
  const double zero_point = problem.out.quantization.zero_point;
  if (std::isnan(steps)) return from_real(type, zero_point);
  const double code = round_to_whole(steps, problem.parameters.rounding) + zero_point;
  return from_real(type, std::clamp(code, static_cast<double>(info(type).min),
                                    static_cast<double>(info(type).max)));
}

}  // namespace

Reals to_reals(const Cell& cell, const Operands& operands) {
  const auto real = [&](std::size_t i) {
    return i < cell.inputs.size() ? to_real(cell.inputs[i], operands[i]) : 0;
  };
  return {real(0), real(1), real(2)};
}

ExactInteger exact_result(const Cell& cell, const Operands& operands) {
  const auto integer = [&](std::size_t i) {
    return i < cell.inputs.size() ? to_integer(cell.inputs[i], operands[i]) : 0;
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
  return dequantized_result(problem, operands) / problem.out.quantization.scale;
}

Bits evaluate(const Problem& problem, const Operands& operands) {
  const Cell& cell = problem.cell;
  if (is_float(cell.a())) return float_result(cell, operands);
  if (is_integer(cell.a())) return integer_result(cell, operands);
  if (is_quantized(cell.out)) return quantized_result(problem, operands);
  return from_real(cell.out, dequantized_result(problem, operands));
}

}  // namespace ew::reference
