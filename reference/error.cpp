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

}  // namespace

double strict_ulp_bound(const Cell& cell) {
  const double for_f32 = record_of(cell.op).bounds.strict_ulp;
  return cell.out == Type::f32 ? for_f32 : std::min(for_f32, 1.0);
}

bool same_value(double x, double y) {
  return std::isnan(x) ? std::isnan(y) : x == y && std::signbit(x) == std::signbit(y);
}

// This avoids ldexp and ilogb, which would double the time of an exhaustive sweep.
double ulp(Type type, double value) {
  const FloatFormat format(type);
  const std::int64_t binade = std::clamp(portable::binade(value), 1 - format.top, format.top);
  return portable::two_to(binade - format.digits);
}

double ulp_error(Type type, double got, double truth) {
  const double past_range = portable::two_to(exponent_bias(type) + 1);
  if (std::isnan(truth) || truth == 0 || std::fabs(truth) >= past_range) {
    return same_value(got, round_to(type, truth)) ? 0 : kInexcusable;
  }
  if (std::isnan(got) || std::signbit(got) != std::signbit(truth)) return kInexcusable;
  return std::fabs(std::clamp(got, -past_range, past_range) - truth) / ulp(type, truth);
}

double approximation_error(const Problem& problem, const Operands& operands, double got) {
  const Cell& cell = problem.cell;
  const OpRecord& record = record_of(cell.op);
  const Reals reals = to_reals(problem, operands);
  if (std::fabs(got) > record.bounds.largest_result) return kInexcusable;
  const double truth = record.definition.real(reals);
  if (record.bounds.must_be_exact && record.bounds.must_be_exact(reals)) {
    return got == truth ? 0 : kInexcusable;
  }
  return ulp_error(cell.out, got, truth);
}

}  // namespace ew::reference
