#include "reference/scalar.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "core/element.hpp"

namespace ew::reference {
namespace {

// Holds every exact integer result: the largest is (2^32 - 1)^2.
__extension__ using Exact = __int128;

double truth(bool condition) { return condition ? 255 : 0; }

double minimum(double x, double y) {
  if (std::isnan(x) || std::isnan(y)) return NAN;
  if (x == y) return std::signbit(x) ? x : y;
  return x < y ? x : y;
}

Exact exact_op(Op op, Exact a, Exact b) {
  switch (op) {
    case Op::add: return a + b;
    case Op::sub: return a - b;
    case Op::mul: return a * b;
    case Op::div: return b == 0 ? 0 : a / b;
    case Op::min: return std::min(a, b);
    case Op::max: return std::max(a, b);
    case Op::squared_diff: return (a - b) * (a - b);
    case Op::prelu: return a < 0 ? a * b : a;
    case Op::neg: return -a;
    case Op::abs: return a < 0 ? -a : a;
    default: std::abort();  // No other op has an integer result.
  }
}

double integer_result(const Cell& cell, double a, double b) {
  const Exact exact = exact_op(cell.op, static_cast<std::int64_t>(a), static_cast<std::int64_t>(b));
  const Exact min = info(cell.out).min;
  const Exact max = info(cell.out).max;
  const Exact fitted = cell.overflow == Overflow::saturate ? std::clamp(exact, min, max)
                                                           : min + ((exact - min) & (max - min));
  return static_cast<double>(static_cast<std::int64_t>(fitted));
}

// f64 has more than 2p + 2 bits, so rounding its sum, product or quotient again is correct
// rounding.
double float_result(const Cell& cell, double a, double b) {
  if (cell.op == Op::squared_diff) {
    const double difference = round_to(cell.out, a - b);
    return round_to(cell.out, difference * difference);
  }
  return round_to(cell.out, real_op(cell.op, a, b));
}

double dequantized_op(const Problem& problem, double a, double b) {
  return real_op(problem.cell.op, dequantize(a, problem.a.quantization),
                 dequantize(b, problem.b.quantization));
}

double quantized_result(const Problem& problem, double a, double b) {
  const double steps = unrounded_steps(problem, a, b);
  const double zero_point = problem.out.quantization.zero_point;
  if (std::isnan(steps)) return zero_point;
  const TypeInfo& codes = info(problem.cell.out);
  return std::clamp(round_to_whole(steps, problem.rounding) + zero_point,
                    static_cast<double>(codes.min), static_cast<double>(codes.max));
}

}  // namespace

double real_op(Op op, double x, double y) {
  switch (op) {
    case Op::add: return x + y;
    case Op::sub: return x - y;
    case Op::mul: return x * y;
    case Op::div: return x / y;
    case Op::min: return minimum(x, y);
    case Op::max: return -minimum(-x, -y);
    case Op::squared_diff: return (x - y) * (x - y);
    case Op::prelu: return x < 0 ? x * y : x;
    case Op::pow: return x == 1 || y == 0 ? 1 : std::pow(x, y);  // Signalling NaNs included.
    case Op::equal: return truth(x == y);
    case Op::not_equal: return truth(x != y);
    case Op::greater: return truth(x > y);
    case Op::greater_equal: return truth(x >= y);
    case Op::less: return truth(x < y);
    case Op::less_equal: return truth(x <= y);
    case Op::rsqrt: return 1 / std::sqrt(x);
    case Op::exp: return std::exp(x);
    case Op::log: return std::log(x);
    case Op::sin: return std::sin(x);
    case Op::round: return std::rint(x);
    case Op::neg: return -x;
    case Op::abs: return std::fabs(x);
  }
  std::abort();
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

double unrounded_steps(const Problem& problem, double a, double b) {
  return dequantized_op(problem, a, b) / problem.out.quantization.scale;
}

double evaluate(const Problem& problem, double a, double b) {
  const Cell& cell = problem.cell;
  if (is_comparison(cell.op)) {
    return is_quantized(cell.a) ? dequantized_op(problem, a, b) : real_op(cell.op, a, b);
  }
  if (is_float(cell.a)) return float_result(cell, a, b);
  if (is_integer(cell.a)) return integer_result(cell, a, b);
  return quantized_result(problem, a, b);
}

}  // namespace ew::reference
