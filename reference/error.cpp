#include "reference/error.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "core/element.hpp"
#include "reference/scalar.hpp"

namespace ew::reference {
namespace {

constexpr double kInexcusable = std::numeric_limits<double>::infinity();

struct FloatFormat {
  int precision;
  int min_exponent;
  int max_exponent;
};

constexpr FloatFormat format_of(Type type) {
  return type == Type::f32 ? FloatFormat{24, -126, 127} : FloatFormat{11, -14, 15};
}

// These two stand in for ldexp and ilogb, which would double the time of an exhaustive sweep.
double power_of_two(int exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}
int exponent_of(double value) {
  return static_cast<int>((std::bit_cast<std::uint64_t>(value) >> 52U) & 0x7FFU) - 1023;
}

}  // namespace

bool same_value(double x, double y) {
  return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
}

double ulp(Type type, double value) {
  const FloatFormat format = format_of(type);
  const int exponent = std::clamp(exponent_of(value), format.min_exponent, format.max_exponent);
  return power_of_two(exponent - format.precision + 1);
}

double ulp_error(Type type, double got, double truth) {
  const double past_range = power_of_two(format_of(type).max_exponent + 1);
  if (std::isnan(truth) || truth == 0 || std::fabs(truth) >= past_range) {
    return same_value(got, round_to(type, truth)) ? 0 : kInexcusable;
  }
  if (std::isnan(got) || std::signbit(got) != std::signbit(truth)) return kInexcusable;
  return std::fabs(std::clamp(got, -past_range, past_range) - truth) / ulp(type, truth);
}

double approximation_error(const Cell& cell, double a, double b, double got) {
  const bool exactly_one =
      (cell.op == Op::exp && a == 0) || (cell.op == Op::pow && (a == 1 || b == 0));
  if (exactly_one) return got == 1 ? 0 : kInexcusable;
  return ulp_error(cell.out, got, real_op(cell.op, a, b));
}

}  // namespace ew::reference
