#include "datasets/own_cases.hpp"

#include <gtest/gtest.h>

#include <set>

namespace ew {
namespace {

constexpr Capabilities kAble = {32, true, true, true};
constexpr Cell kQuantizedAdd = uniform_cell(Op::add, Type::qasymm8);

std::vector<Case> own_smoke(const Cell& cell, const Pins& pins) {
  return make_own_cases(Suite::smoke, cell, 0, pins, kAble, 1).cases;
}

template <class Get>
std::size_t levels_of(const std::vector<Case>& cases, Get get) {
  std::set<decltype(get(cases[0]))> seen;
  for (const Case& test : cases) seen.insert(get(test));
  return seen.size();
}

TEST(OwnCases, EveryCaseKeepsThePinsAndReplays) {
  const Pins pins{{{3, 1, 5}}, {Quantization{0.25F, 0}}, {}, Rounding::half_up};
  for (const Cell& cell : kCells) {
    for (const Case& test : own_smoke(cell, pins)) {
      ASSERT_EQ(test.shapes[0], pins.shapes[0]);
      ASSERT_TRUE(problem_of(test)) << case_id(test);
      if (!is_quantized(cell.out)) continue;
      ASSERT_EQ(test.quantizations.inputs[0], pins.input_scales[0]);
      ASSERT_EQ(test.parameters.rounding, pins.rounding);
    }
    const Case last = own_smoke(cell, pins).back();
    ASSERT_EQ(parse_case(case_id(last)).value(), last);
  }
}

TEST(OwnCases, ALargeLayerGetsFewCasesWithEveryLevel) {
  const std::vector<Case> cases = own_smoke(kQuantizedAdd, {{{8, 224, 224, 64}, {64}}});
  EXPECT_LE(cases.size(), 16U);
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.values; }), 7U);
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.layouts.out; }), 4U);
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.placement; }), 3U);
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.parameters.rounding; }), 3U);
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.in_place; }), 2U);
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.threads; }), 2U);
}

TEST(OwnCases, ALayerAtTheLimitHasOnlyValidCases) {
  for (const Case& test : own_smoke({}, {{{kMaxCaseSpan, 1}}})) {
    EXPECT_TRUE(problem_of(test)) << case_id(test);
  }
}

TEST(OwnCases, PinnedScalesLeaveShapesToVary) {
  const std::vector<Case> cases = own_smoke(kQuantizedAdd, {.out_scale = Quantization{0.5F, 9}});
  EXPECT_EQ(levels_of(cases, [](const Case& c) { return c.quantizations.out.scale; }), 1U);
  EXPECT_GT(levels_of(cases, [](const Case& c) { return c.shapes[0]; }), 50U);
}

TEST(OwnCases, FreeScalesMoveWithPinnedOnes) {
  const Case drawn{.cell = kQuantizedAdd, .quantizations = {{{{0.5F, 1}, {0.5F, 2}}}, {1, 3}}};
  EXPECT_EQ(pinned(drawn, {.input_scales = {Quantization{64, 7}}}).quantizations,
            (Quantizations{{{{64, 7}, {64, 2}}}, {128, 3}}));
}

}  // namespace
}  // namespace ew
