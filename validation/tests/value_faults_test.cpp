// Kernels that get some values wrong, in ways that users of other libraries have met.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

#include "core/element.hpp"
#include "reference/scalar.hpp"
#include "validation/tests/test_backend.hpp"

namespace ew {
namespace {

// One element, as a kernel with vectors of 16 bytes sees it.
struct Lane {
  const Problem& problem;
  double a, b;
  double right;
  bool tail;        // In the partial vector at the end of a contiguous run.
  bool beside_nan;  // The element before is NaN.
  bool a_broadcast, b_broadcast;

  double steps() const { return reference::unrounded_steps(problem, a, b); }
  double code(double rounded) const {
    const TypeInfo& codes = info(problem.cell.out);
    return std::clamp(rounded + problem.out.quantization.zero_point, static_cast<double>(codes.min),
                      static_cast<double>(codes.max));
  }
  double rounded(double value) const {
    return code(reference::round_to_whole(value, problem.rounding));
  }
  // The f32 on the other side of the true value, which is still within 1 ULP.
  double second_best() const {
    const double truth = reference::real_op(problem.cell.op, a, b);
    if (truth == right || !std::isnormal(static_cast<float>(right))) return right;
    return std::nextafter(static_cast<float>(right), truth > right ? INFINITY : -INFINITY);
  }
};

Kernel lane_by_lane(double (*compute)(const Lane&)) {
  return [compute](const Call& call) {
    const Problem& problem = call.problem;
    const Cell& cell = problem.cell;
    const std::int64_t count = problem.all().end;
    const std::int64_t body = count - count % static_cast<std::int64_t>(16 / size_of(cell.a));
    const bool a_broadcast = element_count(problem.a.shape) < count;
    const bool b_broadcast = element_count(problem.b.shape) < count;
    double before = 0;
    reference::for_each_position(problem, call.range, [&](const reference::Position& at) {
      const double a = read_element(cell.a, call.buffers.a, at.a);
      const double b = problem.unary() ? 0 : read_element(cell.b, call.buffers.b, at.b);
      const Lane lane{problem,
                      a,
                      b,
                      reference::evaluate(problem, a, b),
                      at.index >= body,
                      std::isnan(std::exchange(before, a)),
                      a_broadcast,
                      b_broadcast};
      write_element(cell.out, call.buffers.out, at.out, compute(lane));
    });
    return Status();
  };
}

double in_f32_unless_a_tie(const Lane& x) {
  if (std::isnan(x.steps()) || std::fabs(x.steps() - std::rint(x.steps())) == 0.5) return x.right;
  return x.rounded(static_cast<float>(std::clamp(x.steps(), -1e9, 1e9)));
}

double with_scales_swapped(const Lane& x) {
  Problem swapped = x.problem;
  std::swap(swapped.a.quantization.scale, swapped.b.quantization.scale);
  return reference::evaluate(swapped, x.a, x.b);
}

double with_multipliers_capped(const Lane& x) {
  Problem capped = x.problem;
  float& scale = capped.out.quantization.scale;
  scale = std::max(scale, capped.a.quantization.scale / 64);
  return reference::evaluate(capped, x.a, x.b);
}

struct ValueFault {
  const char* kind;
  const char* cell;
  const char* cause;
  double (*compute)(const Lane&);
};

const ValueFault kValueFaults[] = {
    {"signed zero by length", "min/f32", "wrong_value",
     [](const Lane& x) { return x.tail && x.a == x.b ? x.a : x.right; }},
    {"NaN in a broadcast path", "min/f32", "wrong_value",
     [](const Lane& x) { return x.a_broadcast && std::isnan(x.a) ? x.b : x.right; }},
    {"NaN in a comparison", "not_equal/f32", "wrong_value",
     [](const Lane& x) { return x.b_broadcast && !x.tail && std::isnan(x.a) ? 0 : x.right; }},
    {"infinity through a blend", "prelu/f32", "wrong_value",
     [](const Lane& x) { return x.a > 0 ? x.a + 0 * x.a : x.right; }},
    {"refinement of an estimate", "rsqrt/f32", "inaccurate",
     [](const Lane& x) {
       return x.a == 0 ? x.right * (3 - x.a * x.right * x.right) / 2 : x.right;
     }},
    {"pow's domain", "pow/f32", "inaccurate",
     [](const Lane& x) { return x.a < 0 && x.b > 2 ? std::fabs(x.right) : x.right; }},
    {"relative error near a root", "log/f32", "inaccurate",
     [](const Lane& x) { return x.a == 1 ? 0 : std::log(x.a) + 0x1p-40; }},
    {"large arguments", "sin/f32", "inaccurate",
     [](const Lane& x) {
       return std::fabs(x.a) > 1e9 ? std::sin(std::fmod(x.a, 2 * std::numbers::pi)) : x.right;
     }},
    {"a short pi", "sin/f32", "inaccurate",
     [](const Lane& x) {
       return std::fabs(x.a) < 0x1p20 ? std::sin(x.a * (1 + 0x1p-51)) : x.right;
     }},
    {"ties", "round/f32", "wrong_value", [](const Lane& x) { return std::round(x.a); }},
    {"f16 overflow", "squared_diff/f16", "wrong_value",
     [](const Lane& x) { return std::isfinite(x.a - x.b) ? std::min(x.right, 65504.0) : x.right; }},
    {"integers through floats", "div/s32", "wrong_value",
     [](const Lane& x) {
       return std::fabs(x.b) < 2 ? x.right
                                 : std::trunc(static_cast<float>(x.a) / static_cast<float>(x.b));
     }},
    {"both sides broadcast", "sub/f32", "wrong_value",
     [](const Lane& x) { return x.a_broadcast && x.b_broadcast ? x.b - x.a : x.right; }},
    {"first input broadcast, scales differ", "add/qasymm8", "wrong_value",
     [](const Lane& x) { return x.a_broadcast ? with_scales_swapped(x) : x.right; }},
    {"tie in body and tail", "add/qasymm8", "wrong_value",
     [](const Lane& x) {
       return x.tail && x.problem.rounding == Rounding::half_even ? x.code(std::round(x.steps()))
                                                                  : x.right;
     }},
    {"near-tie", "mul/qasymm8_signed", "wrong_value", in_f32_unless_a_tie},
    {"near-tie of 16 bits", "div/qsymm16", "wrong_value", in_f32_unless_a_tie},
    {"just under a tie", "add/qasymm8_signed", "wrong_value",
     [](const Lane& x) {
       return x.problem.rounding == Rounding::half_up ? x.code(std::floor(x.steps() + 0.5))
                                                      : x.right;
     }},
    {"extreme scale ratio", "add/qasymm8_signed", "wrong_value", with_multipliers_capped},
    {"overflow before the zero point", "mul/qasymm8", "wrong_value",
     [](const Lane& x) { return x.steps() >= 0x1p31 ? 0 : x.right; }},
    {"another algorithm in the tail", "exp/f32", "inconsistent",
     [](const Lane& x) { return x.tail ? x.second_best() : x.right; }},
    {"a slow path for the whole vector", "log/f32", "inconsistent",
     [](const Lane& x) { return x.beside_nan ? x.second_best() : x.right; }},
};

TEST(Smoke, FindsEachValueFaultAndItsIdReplaysIt) {
  for (const ValueFault& fault : kValueFaults) {
    SCOPED_TRACE(fault.kind);
    const Cell cell = parse_cell(fault.cell).value();
    const BackendResult result = run_smoke(lane_by_lane(fault.compute), {cell});
    EXPECT_THAT(causes_of(result), testing::ElementsAre(fault.cause));
    if (result.findings.empty()) continue;

    const Finding& found = result.findings[0];
    const BackendResult replay = run_smoke(lane_by_lane(fault.compute), {cell},
                                           {.vector_bytes = 64, .only_case = found.case_id});
    ASSERT_THAT(causes_of(replay), testing::ElementsAre(fault.cause));
    EXPECT_EQ(replay.findings[0].detail, found.detail);
    EXPECT_EQ(replay.findings[0].examples.at(0).got, found.examples.at(0).got);
  }
}

TEST(Smoke, PassesTheCorrectTwin) {
  std::vector<Cell> cells;
  std::copy_if(kCells.begin(), kCells.end(), std::back_inserter(cells), [](const Cell& cell) {
    return std::any_of(std::begin(kValueFaults), std::end(kValueFaults),
                       [&](const ValueFault& fault) { return name(cell) == fault.cell; });
  });
  const BackendResult result =
      run_smoke(lane_by_lane([](const Lane& x) { return x.right; }), cells);
  EXPECT_THAT(causes_of(result), testing::IsEmpty());
  EXPECT_GT(result.counts().passed, 1000);
  EXPECT_EQ(result.counts().passed, result.counts().total());
}

TEST(Smoke, MeasuresAKernelThatIsInexactButWithinTheBound) {
  const Cell cell = parse_cell("exp/f32").value();
  const Kernel exact = lane_by_lane([](const Lane& x) { return x.right; });
  const BackendResult result =
      run_smoke(lane_by_lane([](const Lane& x) { return x.second_best(); }), {cell});
  EXPECT_THAT(causes_of(result), testing::IsEmpty());
  const CellResult& measured = result.cells.at(0);
  EXPECT_NEAR(measured.worst_error(), 1, 0.01);
  EXPECT_NEAR(measured.negative.at(1), 1, 0.1);
  EXPECT_EQ(measured.positive.at(128), 0);

  const std::string digest = run_smoke(exact, {cell}).cells.at(0).digest;
  EXPECT_EQ(run_smoke(exact, {cell}, {.vector_bytes = 48}).cells.at(0).digest, digest);
  EXPECT_NE(measured.digest, digest);
}

}  // namespace
}  // namespace ew
