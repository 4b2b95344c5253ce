// The float cells and the error measure against MPFR.
#include <gtest/gtest.h>

#include <bit>
#include <cmath>
#include <random>

#include "reference/error.hpp"
#include "reference/tests/evaluate.hpp"
#include "reference/tests/mpfr_real.hpp"

namespace ew::oracle {
namespace {

struct Ieee {
  Type type;
  int bits, emin, emax;
};
constexpr std::array kFormats = {Ieee{Type::f32, 24, -126, 127}, Ieee{Type::f16, 11, -14, 15},
                                 Ieee{Type::bf16, 8, -126, 127}};

// MPFR's significands lie in [1/2, 1), so its exponents are one more than IEEE's.
double ieee_result(const Ieee& format, Op op, double a, double b) {
  Real x(53, a), y(53, b), result(format.bits);
  int inexact = apply(op, *result, *x, *y);
  const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
  mpfr_set_emin(format.emin - format.bits + 2);
  mpfr_set_emax(format.emax + 1);
  inexact = mpfr_check_range(*result, inexact, MPFR_RNDN);
  mpfr_subnormalize(*result, inexact, MPFR_RNDN);
  mpfr_set_emin(emin);
  mpfr_set_emax(emax);
  return result.to_double();
}

double nearest(const Ieee& format, double value) { return ieee_result(format, Op::mul, value, 1); }

// Special values, then random ones: half over all exponents, half close enough to cancel and tie.
std::vector<double> float_samples(const Ieee& format, int random_count) {
  const double epsilon = std::ldexp(1, 1 - format.bits);
  const double least_normal = std::ldexp(1, format.emin);
  std::vector<double> values = {NAN};
  for (const double value :
       {0.0, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 1 + epsilon, epsilon / 2, least_normal,
        least_normal * epsilon, std::ldexp(2 - epsilon, format.emax), HUGE_VAL}) {
    values.insert(values.end(), {value, -value});
  }
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int i = 0; i < random_count; ++i) {
    const int exponent =
        i % 2 == 0 ? below(8) - 4 : format.emax - below(2 * format.emax + format.bits);
    const double significand = 1 + epsilon * below(1 << (format.bits - 1));
    values.push_back(nearest(format, std::ldexp(below(2) ? significand : -significand, exponent)));
  }
  return values;
}

// Calls `check(format, problem, a, b)` for the float cells that are, or are not, approximate.
template <class Check>
void for_each_float_sample(bool approximate, Check check) {
  for (const Ieee& format : kFormats) {
    const std::vector<double> few = float_samples(format, 80), many = float_samples(format, 4000);
    for (const Cell& cell : kCells) {
      const bool has_own_test = cell.op == Op::cast || cell.op == Op::select;
      if (cell.a() != format.type || is_approximate(cell) != approximate || has_own_test) continue;
      const std::vector<double> seconds = is_unary(cell.op) ? std::vector{0.0} : few;
      const Problem problem{.cell = cell, .parameters = {.alpha = kAlpha}};
      for (const double a : is_unary(problem.cell.op) ? many : few) {
        for (const double b : seconds) {
          ASSERT_TRUE(check(format, problem, a, b)) << name(cell) << " of " << a << " and " << b;
        }
      }
    }
  }
}

bool identical(double x, double y) {
  return std::isnan(x) ? std::isnan(y)
                       : std::bit_cast<std::uint64_t>(x) == std::bit_cast<std::uint64_t>(y);
}

TEST(Floats, ExactOpsAreCorrectlyRounded) {
  for_each_float_sample(false, [](const Ieee& format, const Problem& problem, double a, double b) {
    const double got = evaluate_numbers(problem, a, b);
    if (problem.cell.op != Op::squared_diff) {
      return identical(got, ieee_result(format, problem.cell.op, a, b));
    }
    const double difference = ieee_result(format, Op::sub, a, b);
    return identical(got, ieee_result(format, Op::mul, difference, difference));
  });
}

TEST(Floats, ACastRoundsOnce) {
  std::mt19937_64 random(1);
  for (const Ieee& to : kFormats) {
    for (const Ieee& from : kFormats) {
      const Problem problem{{Op::cast, {from.type}, to.type}};
      for (const double a : float_samples(from, 2000)) {
        ASSERT_TRUE(identical(evaluate_numbers(problem, a, 0), nearest(to, a))) << a;
      }
    }
    const Problem problem{{Op::cast, {Type::s64}, to.type}};
    for (int i = 0; i < 4000; ++i) {
      // It is a tie of the type, or is 1 away from one.
      const auto digits = static_cast<std::int64_t>(random() >> (63 - to.bits) | 1U);
      const std::int64_t size = (digits << random() % (62 - to.bits)) + i % 3 - 1;
      const std::int64_t whole = i % 2 == 0 ? size : -size;
      Real rounded(to.bits);
      mpfr_set_si(*rounded, whole, MPFR_RNDN);
      const Bits got = reference::evaluate(problem, {from_integer(Type::s64, whole)});
      ASSERT_EQ(to_real(to.type, got), nearest(to, rounded.to_double())) << whole;
    }
  }
}

// The error of `got` from the definition, at 160 bits, for a true value within the type's range.
double precise_error(const Ieee& format, mpfr_srcptr truth, double got) {
  const long exponent = std::clamp<long>(mpfr_get_exp(truth) - 1, format.emin, format.emax);
  Real error(160, std::isinf(got) ? std::copysign(std::ldexp(2, format.emax), got) : got);
  mpfr_sub(*error, *error, truth, MPFR_RNDN);
  mpfr_mul_2si(*error, *error, format.bits - 1 - exponent, MPFR_RNDN);
  return std::fabs(error.to_double());
}

TEST(Floats, ApproximateOpsAndTheirErrorsAreTrue) {
  for_each_float_sample(true, [](const Ieee& format, const Problem& problem, double a, double b) {
    constexpr double kSlack = 0x1p-27;  // Four ULP of f64, in ULP of f32.
    // In the tail of gelu, a rounding of the argument grows by up to 200 times.
    const double slack =
        kSlack * (problem.cell.op == Op::gelu || problem.cell.op == Op::gelu_tanh ? 128 : 1);
    Real x(53, a), y(53, b), truth(160);
    apply(problem.cell.op, *truth, *x, *y);
    const double got = evaluate_numbers(problem, a, b);
    const double size = std::fabs(truth.to_double());
    if (std::isnan(size) || size == 0 || size >= std::ldexp(2, format.emax)) {
      return identical(got, nearest(format, truth.to_double())) &&
             reference::approximation_error(problem, operands_of(problem.cell, a, b), got) == 0;
    }
    const double off = nearest(format, got * (1 + std::ldexp(3, -format.bits)));
    const double measured = reference::ulp_error(format.type, off, truth.to_double());
    // Rounding to f64 can carry the truth up to a power of two, where the ULP is twice as wide.
    const bool carried = std::exp2(std::logb(size)) == size && mpfr_cmp_d(*truth, got) != 0;
    return precise_error(format, *truth, got) <= 0.5 + slack &&
           (carried || std::fabs(measured - precise_error(format, *truth, off)) <= slack);
  });
}

}  // namespace
}  // namespace ew::oracle
