#include <gtest/gtest.h>

#include <cmath>

#include "datasets/quantizations.hpp"
#include "datasets/suites.hpp"
#include "datasets/tests/case_data.hpp"
#include "reference/scalar.hpp"
#include "support/portable_math.hpp"

namespace ew {
namespace {

std::uint64_t fold_case(std::uint64_t hash, InputSource& source, const Case& test) {
  for (const char letter : case_id(test)) hash = mix(hash, static_cast<unsigned char>(letter));
  for_each_pair(source, test, [&](const Problem& problem, const Operands& pair) {
    hash = mix(mix(hash, pair[0]), is_unary(problem.cell.op) ? 0 : pair[1]);
  });
  return hash;
}

// It runs on x86 and on Arm. A change to this figure needs a new kSuiteVersion.
TEST(Data, AreTheSameEverywhere) {
  InputSource source(1);
  std::uint64_t hash = 0;
  for (const char* cell :
       {"add/f32", "mul/f16", "div/f32", "pow/f32", "pow/f16", "exp/f32", "log/f16", "sin/f32",
        "round/f32", "less/f16", "div/s32", "mul/u32", "squared_diff/s16", "add/qasymm8",
        "div/qsymm16", "less/qasymm8_signed", "exp/qasymm8", "log/qasymm8_signed"}) {
    const Capabilities capabilities{16, true, true, true};
    for (const Case& test : make_cases(Suite::smoke, *parse_cell(cell), 0, capabilities, 1).cases) {
      if (element_count(problem_of(test)->out.shape) < 5000) hash = fold_case(hash, source, test);
    }
  }
  hash = fold_case(hash, source, parse_case("pow/f32/999,999/grid/from=123456789").value());
  EXPECT_EQ(hash, 9063715450230606694U);
  EXPECT_EQ(kSuiteVersion, 2);
}

TEST(Data, ChangeWithTheSeed) {
  InputSource one(1);
  InputSource two(2);
  const Case test = parse_case("add/f32/9,9/random").value();
  EXPECT_NE(fold_case(0, one, test), fold_case(0, two, test));
}

TEST(PortableMath, IsCloseToTheLibrary) {
  for (const double x : {1e-44, 0.7, 1 - 0x1p-24, 1 + 0x1p-23, 1.41, 3.0, 3e38}) {
    EXPECT_NEAR(portable::log2(x) / std::log2(x), 1, 1e-10);
    EXPECT_NEAR(portable::exp2(std::log2(x)) / x, 1, 1e-10);
  }
}

// The share of a case's results, in output steps with the zero point added, that pass a test.
// `relu` and `sqrt` send every negative input to the zero point, so only their others count.
template <class Test>
double share(const Cell& cell, QuantizationKind kind, Values values, std::uint64_t seed,
             Test test) {
  Random random(seed);
  InputSource source(seed);
  constexpr std::int64_t kLength = 256;
  const Case sample{.cell = cell,
                    .shapes = same_shapes(cell, {kLength}),
                    .values = values,
                    .quantizations = draw_quantizations(cell, kind, random)};
  const bool drops_negatives = cell.op == Op::relu || cell.op == Op::sqrt;
  double count = 0, total = 0;
  for_each_pair(source, sample, [&](const Problem& problem, const Operands& pair) {
    if (drops_negatives && reference::to_reals(problem, pair).a < 0) return;
    ++total;
    const double steps = reference::unrounded_steps(problem, pair);
    count += test(steps + problem.out.quantization.zero_point) ? 1 : 0;
  });
  return count / total;
}

TEST(Quantizations, DoNotJustSaturate) {
  using enum QuantizationKind;
  for (const Cell& cell : kCells) {
    if (!is_quantized(cell.out)) continue;
    const auto inside = [codes = info(cell.out)](double code) {
      return code > static_cast<double>(codes.min) && code < static_cast<double>(codes.max);
    };
    // Half of the inputs of log and rsqrt are negative.
    const double least = cell.op == Op::log || cell.op == Op::rsqrt ? 0.3 : 0.5;
    // Random floats have every exponent, which no scale could fit.
    const Values values = is_float(cell.a()) ? Values::ordinary : Values::random;
    for (const QuantizationKind kind : {realistic, power_of_two, near_tie}) {
      for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        EXPECT_GT(share(cell, kind, values, seed, inside), least) << name(cell);
      }
    }
  }
}

TEST(Quantizations, GiveTiesAndNearTies) {
  const auto off_tie = [](double code) { return std::fabs(code - std::floor(code) - 0.5); };
  const auto tie = [&](double code) { return off_tie(code) == 0; };
  for (const char* name : {"add/qasymm8", "mul/qasymm8_signed", "div/qasymm8", "sub/qsymm16",
                           "squared_diff/qsymm16", "max/qasymm8"}) {
    const Cell cell = parse_cell(name).value();
    // A quarter of a square is never half of an odd number.
    if (cell.op != Op::squared_diff) {
      EXPECT_GT(share(cell, QuantizationKind::halves, Values::hard, 1, tie), 0.3) << name;
    }
    // Nearer than f32 arithmetic can resolve.
    const double limit = size_of(cell.a()) == 1 ? 1e-5 : 1e-3;
    const auto near = [&](double code) { return off_tie(code) > 0 && off_tie(code) < limit; };
    EXPECT_GT(share(cell, QuantizationKind::near_tie, Values::hard, 1, near), 0) << name;
  }
  const Cell add = parse_cell("add/qasymm8").value();
  EXPECT_GT(share(add, QuantizationKind::halves, Values::random, 1, tie), 0.4);
  EXPECT_GT(share(add, QuantizationKind::decimal, Values::random, 1,
                  [&](double code) { return off_tie(code) < 1e-4; }),
            0.4);
}

}  // namespace
}  // namespace ew
