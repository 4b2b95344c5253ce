// The tables of exact results for the 8-bit quantized cells, computed by the definition.
#include <algorithm>
#include <cmath>

#include "cl/quantized.hpp"

namespace ew::opencl {

std::int64_t quantize(const Problem& problem, double result) {
  const auto [scale, zero_point] = problem.out.quantization;
  const double steps = std::isnan(result) ? 0 : std::clamp(result / scale, -0x1p16, 0x1p16);
  const int toward_zero = static_cast<int>(steps);
  const double rest = std::abs(steps - toward_zero);
  const bool tie_leaves_zero =
      problem.parameters.rounding == Rounding::half_even
          ? toward_zero % 2 != 0
          : problem.parameters.rounding == Rounding::half_away || steps > 0;
  const int outward = rest > 0.5 || (rest == 0.5 && tie_leaves_zero) ? 1 : 0;
  const std::int64_t code = zero_point + toward_zero + (steps < 0 ? -outward : outward);
  const TypeInfo& codes = info(problem.cell.out);
  return std::clamp(code, codes.min, codes.max);
}

std::array<float, 256> steps_of_bytes(const TensorInfo& tensor) {
  std::array<float, 256> steps = {};
  for (std::int64_t code = info(tensor.type).min; code <= info(tensor.type).max; ++code) {
    steps[static_cast<std::uint8_t>(code)] =
        static_cast<float>(code - tensor.quantization.zero_point);
  }
  return steps;
}

Arguments unary_table(const ListedOp& op, const Problem& problem) {
  const double scale = problem.a().quantization.scale;
  const double alpha = problem.parameters.alpha.value_or(0);
  Arguments arguments;
  for (const float x : steps_of_bytes(problem.a())) {
    arguments.table.push_back(
        static_cast<std::uint8_t>(quantize(problem, op.table_entry(x * scale, alpha))));
  }
  return arguments;
}

std::vector<std::uint8_t> pair_table(const ListedOp& op, const Problem& problem) {
  std::vector<std::uint8_t> table;
  table.reserve(std::size_t{1} << 16U);
  const double a_scale = problem.a().quantization.scale;
  const double b_scale = problem.b().quantization.scale;
  const std::array ys = steps_of_bytes(problem.b());
  for (const float x : steps_of_bytes(problem.a())) {
    for (const float y : ys)
      table.push_back(
          static_cast<std::uint8_t>(quantize(problem, op.table_entry(x * a_scale, y * b_scale))));
  }
  return table;
}

Arguments binary_table(const ListedOp& op, const Problem& problem) {
  return {.table = pair_table(op, problem)};
}

}  // namespace ew::opencl
