// The exact results of the 8-bit quantized cells, by the definition.
#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "cl/quantized.hpp"

namespace ew::opencl {
namespace {

double real_result(Op op, double x, double y) {
  switch (op) {
    case Op::neg: return -x;
    case Op::abs: return std::abs(x);
    case Op::round: return std::nearbyint(x);
    case Op::exp: return std::exp(x);
    case Op::log: return std::log(x);
    case Op::sin: return std::sin(x);
    case Op::rsqrt: return 1 / std::sqrt(x);
    case Op::min: return std::min(x, y);
    case Op::max: return std::max(x, y);
    case Op::add: return x + y;
    case Op::sub: return x - y;
    case Op::mul: return x * y;
    case Op::div: return x / y;
    case Op::prelu: return x < 0 ? x * y : x;
    case Op::squared_diff: return (x - y) * (x - y);
    default: std::abort();  // No other op has a quantized result.
  }
}

// The output's byte for inputs that are `x` and `y` steps from their zero points.
std::uint8_t exact_byte(const Problem& problem, double x, double y) {
  const auto [scale, zero_point] = problem.out.quantization;
  const double result = real_result(problem.cell.op, x * problem.a().quantization.scale,
                                    y * problem.b().quantization.scale);
  const double steps = std::isnan(result) ? 0 : std::clamp(result / scale, -256.0, 256.0);
  const int toward_zero = static_cast<int>(steps);
  const double rest = std::abs(steps - toward_zero);
  const bool tie_leaves_zero =
      problem.parameters.rounding == Rounding::half_even
          ? toward_zero % 2 != 0
          : problem.parameters.rounding == Rounding::half_away || steps > 0;
  const int outward = rest > 0.5 || (rest == 0.5 && tie_leaves_zero) ? 1 : 0;
  const std::int64_t code = zero_point + toward_zero + (steps < 0 ? -outward : outward);
  const TypeInfo& codes = info(problem.cell.out);
  return static_cast<std::uint8_t>(std::clamp(code, codes.min, codes.max));
}

}  // namespace

std::array<float, 256> steps_of_bytes(const TensorInfo& tensor) {
  std::array<float, 256> steps = {};
  for (std::int64_t code = info(tensor.type).min; code <= info(tensor.type).max; ++code) {
    steps[static_cast<std::uint8_t>(code)] =
        static_cast<float>(code - tensor.quantization.zero_point);
  }
  return steps;
}

Arguments unary_table(const Problem& problem) {
  Arguments arguments;
  for (const float x : steps_of_bytes(problem.a())) {
    arguments.table.push_back(exact_byte(problem, x, 0));
  }
  return arguments;
}

std::vector<std::uint8_t> pair_table(const Problem& problem) {
  std::vector<std::uint8_t> table;
  table.reserve(std::size_t{1} << 16U);
  const std::array ys = steps_of_bytes(problem.b());
  for (const float x : steps_of_bytes(problem.a())) {
    for (const float y : ys) table.push_back(exact_byte(problem, x, y));
  }
  return table;
}

}  // namespace ew::opencl
