// The constants of the quantized methods that need no table.
#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "cl/quantized.hpp"

namespace ew::opencl {
namespace {

struct Fraction {
  int numerator;
  int denominator;
};

// Returns a fraction that compares with every fraction whose terms are at most `limit` as a / b
// does. It is the first one on the Stern-Brocot path to a / b that equals it or has a term above
// `limit`. Its terms stay below 2 * limit, so their products with an f32 are exact.
Fraction equivalent_fraction(double a, double b, int limit) {
  Fraction below{0, 1};
  Fraction above{1, 0};
  for (;;) {
    const Fraction middle{below.numerator + above.numerator, below.denominator + above.denominator};
    const double excess = middle.numerator * b - middle.denominator * a;
    if (excess == 0 || std::max(middle.numerator, middle.denominator) > limit) return middle;
    (excess < 0 ? below : above) = middle;
  }
}

std::array<double, 3> scales_of(const Problem& problem) {
  return {problem.a().quantization.scale, problem.b().quantization.scale,
          problem.out.quantization.scale};
}

// These two match `Constants` in device/quantized16.cl and device/quantized16_integer.cl.
struct RealScales {
  std::array<double, 3> scales;
  std::uint64_t rounding;
  double out_reciprocal;
};

struct WholeScales {
  std::array<std::int64_t, 3> scales;
  std::uint64_t rounding;
};

}  // namespace

Arguments comparison_weights(const ListedOp& op, const Problem& problem) {
  Quantization a = problem.a().quantization;
  Quantization b = problem.b().quantization;
  if (op.mirror_of) std::swap(a, b);
  // No code is further than this from its zero point, and 32,768 * 65,535 still fits an int.
  const int largest_offset = problem.cell.a() == Type::qsymm16 ? 32768 : 255;
  const auto [a_weight, b_weight] = equivalent_fraction(a.scale, b.scale, largest_offset);
  return {bytes_of(std::array<std::int32_t, 4>{a_weight, -a.zero_point * a_weight, b_weight,
                                               -b.zero_point * b_weight})};
}

Arguments real_scales(const ListedOp&, const Problem& problem) {
  const std::array scales = scales_of(problem);
  return {bytes_of(
      RealScales{scales, static_cast<std::uint64_t>(problem.parameters.rounding), 1 / scales[2]})};
}

bool has_whole_scales(const Problem& problem) {
  const std::array scales = scales_of(problem);
  const auto [least, most] = std::minmax_element(scales.begin(), scales.end());
  return *most <= 1024 * *least;
}

Arguments whole_scales(const ListedOp&, const Problem& problem) {
  const std::array scales = scales_of(problem);
  const double unit =
      std::ldexp(1, std::ilogb(*std::min_element(scales.begin(), scales.end())) - 23);
  std::array<std::int64_t, 3> whole = {};
  std::transform(scales.begin(), scales.end(), whole.begin(),
                 [&](double scale) { return static_cast<std::int64_t>(scale / unit); });
  return {bytes_of(WholeScales{whole, static_cast<std::uint64_t>(problem.parameters.rounding)})};
}

}  // namespace ew::opencl
