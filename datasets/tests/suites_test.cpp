#include "datasets/suites.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "core/shapes.hpp"
#include "datasets/sampled_suite.hpp"
#include "datasets/shape_sets.hpp"
#include "datasets/tests/case_data.hpp"
#include "datasets/value_lists.hpp"

namespace ew {
namespace {

// The part of `smoke` that samples each axis of a case.
std::vector<Case> core_of(const char* cell) {
  return sampled_cases(Sampling::core, parse_cell(cell).value(), {32, true, true, true}, 1).cases;
}

std::vector<Case> cases_of(Suite suite, const char* cell, std::size_t vector_bytes = 32) {
  return make_cases(suite, parse_cell(cell).value(), 0, {vector_bytes, true, true, true}, 1).cases;
}

// Numbers distinct things in the order in which they come.
template <class T>
std::size_t number_of(std::vector<T>& known, const T& value) {
  if (std::find(known.begin(), known.end(), value) == known.end()) known.push_back(value);
  return static_cast<std::size_t>(std::find(known.begin(), known.end(), value) - known.begin());
}

// The levels of each case that has one of the forms, read back from the cases themselves.
std::vector<std::vector<std::size_t>> observed_levels(const std::vector<Case>& cases) {
  std::vector<Layouts> layouts;
  std::vector<Quantizations> sets;
  std::vector<std::vector<std::size_t>> rows;
  for (const Case& test : cases) {
    const Shape out = broadcast(test.shapes[0], test.shapes[1]).value();
    if (out.size() != 2 || out[0] < 2 || out[1] < 2) continue;
    std::size_t form = 0;
    while (!is_unary(test.cell.op) && form < kForms &&
           shapes_in_form(static_cast<Form>(form), out) != test.shapes) {
      ++form;
    }
    if (form == kForms) continue;
    rows.push_back({form, static_cast<std::size_t>(test.values), number_of(layouts, test.layouts),
                    static_cast<std::size_t>(test.placement), test.threads > 1,
                    test.range.has_value(), test.reshaped_from.has_value(),
                    number_of(sets, test.quantizations),
                    static_cast<std::size_t>(test.parameters.rounding), test.in_place.has_value()});
  }
  return rows;
}

TEST(Smoke, CoversEveryPairOfLevels) {
  // Form, values, layout, placement, threads, range, reshape, scales, rounding, in place.
  const std::map<const char*, std::vector<std::size_t>> counts = {
      {"add/f32", {7, 6, 7, 3, 2, 2, 2, 1, 1, 2}},
      {"less/s32", {7, 6, 7, 3, 2, 2, 2, 1, 1, 1}},
      {"mul/qasymm8", {7, 6, 7, 3, 2, 2, 2, 11, 3, 2}},
      {"equal/qsymm16", {7, 6, 7, 3, 2, 2, 2, 11, 1, 1}},
      {"exp/f16", {1, 6, 7, 3, 2, 2, 2, 1, 1, 2}},
      {"log/qasymm8_signed", {1, 6, 7, 3, 2, 2, 2, 11, 3, 2}},
      {"sub/u8.s16.s16", {7, 6, 7, 3, 2, 2, 2, 1, 1, 2}}};
  for (const auto& [cell, count] : counts) {
    const auto rows = observed_levels(core_of(cell));
    for (std::size_t x = 0; x < count.size(); ++x) {
      for (std::size_t y = 0; y < x; ++y) {
        std::set<std::pair<std::size_t, std::size_t>> pairs;
        for (const auto& row : rows) pairs.emplace(row[x], row[y]);
        // Only b can be the output of u8.s16.s16, and three forms broadcast it.
        const std::size_t impossible = cell[4] == 'u' && x == 9 && y == 0 ? 3 : 0;
        EXPECT_EQ(pairs.size(), count[x] * count[y] - impossible) << cell << " " << x << " " << y;
      }
    }
  }
}

std::set<std::int64_t> guarded_lengths(const std::vector<Case>& cases) {
  std::set<std::int64_t> lengths;
  for (const Case& test : cases) {
    if (test.shapes[0].size() == 1 && test.shapes[0] == test.shapes[1] && !test.range &&
        test.layouts == Layouts{} && test.placement == Placement::end) {
      lengths.insert(test.shapes[0][0]);
    }
  }
  return lengths;
}

TEST(Smoke, TakesTheLengthsAroundEachMultipleOfAVector) {
  const auto lengths = guarded_lengths(cases_of(Suite::smoke, "add/qasymm8", 48));
  for (const int lanes : {12, 24, 48}) {
    for (int whole = lanes; whole <= 4 * lanes; whole += lanes) {
      for (const int step : {-1, 0, 1}) EXPECT_TRUE(lengths.contains(whole + step)) << whole + step;
    }
  }
}

TEST(Full, TakesEveryLength) {
  const auto lengths = guarded_lengths(cases_of(Suite::full, "add/u8", 48));
  for (int length = 0; length <= 5 * 48; ++length) EXPECT_TRUE(lengths.contains(length)) << length;
}

TEST(Smoke, TakesEveryBroadcastPatternToRankFourAndSomeBeyond) {
  std::map<std::size_t, std::set<std::string>> patterns;
  for (const Case& test : cases_of(Suite::smoke, "sub/s16")) {
    const Problem problem = problem_of(test).value();
    const Strides a = broadcast_strides(
        {Type::u8, test.shapes[0], contiguous_strides(test.shapes[0])}, problem.out.shape);
    const Strides b = broadcast_strides(
        {Type::u8, test.shapes[1], contiguous_strides(test.shapes[1])}, problem.out.shape);
    std::string pattern;
    for (std::size_t i = 0; i < a.size(); ++i) pattern += ".ab="[(a[i] != 0) + 2 * (b[i] != 0)];
    if (a.size() > 4 || pattern.find('.') == std::string::npos) patterns[a.size()].insert(pattern);
  }
  for (std::size_t rank = 0, count = 1; rank <= kMaxRank; ++rank, count *= 3) {
    EXPECT_GE(patterns[rank].size(), rank <= 4 ? count : 1) << rank;
  }
}

TEST(Smoke, PutsEverySpecialPairInATailAndUnderEitherBroadcast) {
  InputSource source(1);
  int found = 0;
  for (const Case& test : core_of("min/f32")) {
    if (test.values != Values::special || test.rounds == 1) continue;
    std::set<std::pair<Bits, Bits>> pairs;
    for_each_pair(source, test,
                  [&](const Problem&, const Operands& pair) { pairs.emplace(pair[0], pair[1]); });
    const std::size_t count = special_values({Type::f32}).size();
    EXPECT_EQ(pairs.size(), count * count) << case_id(test);
    ++found;
  }
  EXPECT_EQ(found, 3);
}

TEST(Full, TakesEveryPairOfBytesAndEverySixteenBitInput) {
  InputSource source(1);
  for (const char* cell : {"div/s8", "mul/u8.u8.s16", "sin/f16", "neg/s16"}) {
    std::vector<bool> seen(65536);
    for (const Case& test : cases_of(Suite::full, cell)) {
      if (test.values != Values::all) continue;
      for_each_pair(source, test, [&](const Problem& problem, const Operands& pair) {
        seen[is_unary(problem.cell.op) ? pair[0] : pair[0] << 8U | pair[1]] = true;
      });
    }
    EXPECT_EQ(std::count(seen.begin(), seen.end(), true), 65536) << cell;
  }
}

TEST(Exhaustive, LeavesNoGap) {
  for (const char* name : {"exp/f32", "add/f16"}) {
    const Cell cell = parse_cell(name).value();
    std::int64_t next = 0;
    for (int slice = 0; slice < slice_count(Suite::exhaustive, cell); ++slice) {
      for (const Case& test : make_cases(Suite::exhaustive, cell, slice, {}, 1).cases) {
        ASSERT_TRUE(test.values == Values::all && test.from == next);
        next += test.rounds * test.shapes[0][0];
      }
    }
    EXPECT_EQ(next, std::int64_t{1} << 32);
  }
}

TEST(Smoke, KeepsToWhatABackEndTakesAndRunsEveryTailOfItsLoop) {
  const Capabilities plain{.broadcasts = false,
                           .strides = false,
                           .in_place = false,
                           .loop_elements = 40,
                           .rounding = Rounding::half_away};
  std::set<std::pair<std::int64_t, Placement>> seen;
  for (const Case& test : make_cases(Suite::smoke, *parse_cell("add/qasymm8"), 0, plain, 1).cases) {
    ASSERT_TRUE(test.shapes[0] == test.shapes[1] && test.layouts == Layouts{} && !test.in_place &&
                test.parameters.rounding == Rounding::half_away)
        << case_id(test);
    if (element_count(test.shapes[0]) < 80 && test.placement != Placement::watched)
      seen.emplace(element_count(test.shapes[0]), test.placement);
  }
  EXPECT_EQ(seen.size(), 80U * 3);
}

std::vector<Case> portable_cases(const CaseList& list) {
  std::vector<Case> cases;
  for (std::size_t i = 0; const Part& part : list.parts) {
    for (; i < part.portable_end; ++i) cases.push_back(list.cases[i]);
    i = part.end;
  }
  return cases;
}

TEST(Suites, HaveCasesThatDoNotDependOnTheBackEnd) {
  const Cell cell = parse_cell("sin/f32").value();
  const auto plain = portable_cases(make_cases(Suite::smoke, cell, 0, {}, 3));
  ASSERT_FALSE(plain.empty());
  EXPECT_TRUE(plain ==
              portable_cases(make_cases(Suite::smoke, cell, 0, {256, true, true, true}, 3)));
}

TEST(Full, StartsWithEveryCaseOfSmoke) {
  for (const char* cell : {"add/f32", "less/qasymm8", "exp/f16"}) {
    const std::vector<Case> smoke = cases_of(Suite::smoke, cell);
    const std::vector<Case> full = cases_of(Suite::full, cell);
    ASSERT_GT(full.size(), smoke.size());
    EXPECT_TRUE(std::equal(smoke.begin(), smoke.end(), full.begin())) << cell;
  }
}

TEST(Smoke, ChangesOnlyItsLastPartWithTheSeed) {
  const Cell cell = parse_cell("mul/qasymm8").value();
  const CaseList one = make_cases(Suite::smoke, cell, 0, {}, 2);
  const CaseList other = make_cases(Suite::smoke, cell, 0, {}, 3);
  const std::size_t fixed = one.parts[one.parts.size() - 2].end;
  for (std::size_t i = 0; i < fixed; ++i) {
    ASSERT_TRUE(one.cases[i] == other.cases[i] && one.cases[i].seed) << case_id(one.cases[i]);
  }
  EXPECT_FALSE(one.cases.back() == other.cases.back());
}

}  // namespace
}  // namespace ew
