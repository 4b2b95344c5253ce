// The quantized recipe, step by step in MPFR at 53 bits.
#include <gtest/gtest.h>

#include <cfloat>
#include <cmath>
#include <random>

#include "reference/tests/evaluate.hpp"
#include "reference/tests/mpfr_real.hpp"

namespace ew::oracle {
namespace {

void round_by_mode(mpfr_ptr value, Rounding rounding) {
  if (rounding == Rounding::half_even) {
    mpfr_roundeven(value, value);
  } else if (rounding == Rounding::half_away) {
    mpfr_round(value, value);
  } else {
    // Rounding the sum down keeps it under the next whole number whenever the exact sum is.
    mpfr_add_d(value, value, 0.5, MPFR_RNDD);
    mpfr_floor(value, value);
  }
}

double recipe(const Problem& problem, double a, double b) {
  Real x(53, a - problem.a().quantization.zero_point),
      y(53, b - problem.b().quantization.zero_point);
  mpfr_mul_d(*x, *x, problem.a().quantization.scale, MPFR_RNDN);
  mpfr_mul_d(*y, *y, problem.b().quantization.scale, MPFR_RNDN);
  Real result(53);
  apply(problem.cell.op, *result, *x, *y);
  if (is_comparison(problem.cell.op)) return result.to_double();
  if (is_float(problem.cell.out)) return round_to(problem.cell.out, result.to_double());

  const Quantization out = problem.out.quantization;
  mpfr_div_d(*result, *result, out.scale, MPFR_RNDN);
  round_by_mode(*result, problem.parameters.rounding);
  const double code = result.to_double() + out.zero_point;
  if (std::isnan(code)) return out.zero_point;
  const TypeInfo& codes = info(problem.cell.out);
  return std::fmin(std::fmax(code, codes.min), codes.max);
}

// Realistic, equal, tie-heavy, nearly tie-heavy and extreme.
constexpr auto kScaleSets = std::to_array<std::array<float, 3>>({{0.0235F, 0.0412F, 0.0561F},
                                                                 {0.1F, 0.1F, 0.1F},
                                                                 {0.5F, 0.5F, 1},
                                                                 {1, 2, 2},
                                                                 {0.1F, 0.3F, 0.2F},
                                                                 {1, 0x1p-53F, 2},
                                                                 {FLT_MAX, FLT_MAX, FLT_MAX},
                                                                 {FLT_MIN, FLT_MAX, FLT_MIN}});

TEST(Quantized, EveryCellFollowsTheRecipeInEveryMode) {
  std::mt19937 random(1);
  int decided_by_mode = 0;
  for (const Cell& cell : kCells) {
    if (!is_quantized(cell.a())) continue;
    const TypeInfo& codes = info(cell.a());
    // Spreads of every bit length reach both the limits and the results that do not saturate.
    const auto code_near = [&](std::int64_t centre) {
      const std::int64_t spread = std::int64_t{1} << random() % (8 * codes.size + 1);
      const std::int64_t offset = static_cast<std::int64_t>(random()) % (2 * spread + 1) - spread;
      return static_cast<std::int32_t>(std::clamp(centre + offset, codes.min, codes.max));
    };
    const auto tensor = [&](float scale) {
      const std::int32_t zero = cell.a() == Type::qsymm16 ? 0 : code_near(codes.min + 128);
      return TensorInfo{cell.a(), {}, {}, {scale, zero}};
    };
    for (std::size_t trial = 0; trial < (is_unary(cell.op) ? 100 : 400) * kScaleSets.size();
         ++trial) {
      const auto [scale_a, scale_b, scale_out] = kScaleSets[trial % kScaleSets.size()];
      Problem problem{
          cell, {tensor(scale_a), tensor(scale_b)}, tensor(scale_out), {.alpha = kAlpha}};
      const double a = code_near(problem.a().quantization.zero_point);
      const double b = code_near(problem.b().quantization.zero_point);
      const double even = evaluate_numbers(problem, a, b);
      for (const Rounding mode : {Rounding::half_even, Rounding::half_away, Rounding::half_up}) {
        problem.parameters.rounding = mode;
        const double expected = recipe(problem, a, b);
        ASSERT_EQ(evaluate_numbers(problem, a, b), expected)
            << name(cell) << " " << name(mode) << ", trial " << trial;
        decided_by_mode += expected != even;
      }
    }
  }
  EXPECT_GT(decided_by_mode, 1000);
}

}  // namespace
}  // namespace ew::oracle
