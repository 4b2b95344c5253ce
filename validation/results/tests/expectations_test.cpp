#include "validation/results/expectations.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "support/files.hpp"

namespace ew {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr Severity kEdge = Severity::edge;

// One cell with one finding, as a sweep would report it.
struct Sweep {
  Request request{.suite = "smoke", .suite_version = 2, .seed = 1};
  CellCoverage coverage{{"smoke", "strict", "reference", "x86_64/512"}};
  BackendResult backend{.name = "k", .vector_bytes = 16};

  explicit Sweep(std::int64_t in_core = 209, int seed = 1) {
    const std::string sample = "sample, seed " + std::to_string(seed);
    backend.cells = {{.cell = "add/f32",
                      .counts = {.passed = 100, .failed = 400},
                      .parts = {{"core", {400, 400}}, {sample, {100, 100}}}}};
    backend.findings = {{.cell = "add/f32",
                         .cause = "wrong_value",
                         .kind = "nan",
                         .cases = in_core + seed,
                         .case_id = {},
                         .detail = {},
                         .extent = {{"core", {in_core, kEdge}}, {sample, {seed, kEdge}}}}};
  }

  CellResult& cell() { return backend.cells.front(); }
  Finding& finding() { return backend.findings.front(); }

  Sweep& as_shard(int index) {
    request.shard = {index, 2};
    coverage.whole = false;
    coverage.shards = {1, 2};
    cell().parts = {{"core", {200, 200}}, {"sample, seed 1", {50, 50}}};
    if (index == 2) finding().extent.erase("sample, seed 1");
    return *this;
  }

  std::vector<std::string> write(Expectations& known) const {
    return known.update(request, {{"add/f32", coverage}}, backend);
  }

  std::size_t apply(const Expectations& known) {
    return known.apply(request, {{"add/f32", coverage}}, backend);
  }

  Sweep& against(const Expectations& known) {
    apply(known);
    return *this;
  }
};

Result<Expectations> parse(const std::string& text) {
  const std::filesystem::path path =
      testing::TempDir() + "known-" + std::to_string(getpid()) + ".json";
  write_file(path, {text}).check();
  Result<Expectations> known = read_expectations(path);
  std::filesystem::remove(path);
  return known;
}

// It goes through the file, so that every test covers the format too.
Expectations recorded(const Sweep& sweep) {
  Expectations known;
  sweep.write(known);
  return parse(write_expectations(known)).value();
}

TEST(Expectations, AFindingMayShrinkButNotGrow) {
  const Expectations known = recorded(Sweep(209));
  EXPECT_TRUE(Sweep(209).against(known).finding().expected);
  EXPECT_TRUE(Sweep(20).against(known).finding().expected);
  EXPECT_FALSE(Sweep(210).against(known).finding().expected);
  Sweep grown(368, 7);
  EXPECT_EQ(grown.against(known).finding().grown, "from 209 case(s) to 368 case(s) in 'core'");
  EXPECT_EQ(grown.cell().counts.expected, 0);
}

TEST(Expectations, OnlyTheSameCasesCompare) {
  const Expectations known = recorded(Sweep(209));
  EXPECT_TRUE(Sweep(209, 90).against(known).finding().expected);
  std::vector<Sweep> others(5, Sweep(368, 2));
  others[0].request.suite_version = 3;
  others[1].cell().parts["core"] = {401, 401};
  others[2].backend.vector_bytes = 32;
  others[3].coverage.scope.cases = {"shape=8"};
  others[4].request.flush_to_zero = true;
  for (Sweep& other : others) {
    EXPECT_EQ(other.apply(known), 1);
    EXPECT_TRUE(other.finding().expected);
  }
  const Expectations bare = parse(R"({"findings": ["k/add/f32/wrong_value.nan"]})").value();
  EXPECT_TRUE(Sweep(368).against(bare).finding().expected);
}

TEST(Expectations, AFindingGrowsIntoAPartWhereItWasAbsent) {
  Sweep before;
  before.finding().extent.erase("core");
  EXPECT_THAT(Sweep(3).against(recorded(before)).finding().grown, HasSubstr("from 0 case(s) to 3"));
}

TEST(Expectations, ARaceMayGrowButNotBecomeMoreSevere) {
  Sweep race;
  race.finding().intermittent = true;
  EXPECT_TRUE(Sweep(368).against(recorded(race)).finding().expected);
  for (const Expectations& known : {recorded(race), recorded(Sweep())}) {
    Sweep worse(5);
    worse.finding().extent["core"].severity = Severity::wrong;
    EXPECT_EQ(worse.against(known).finding().grown, "from edge to wrong in 'core'");
  }
}

TEST(Expectations, AnyLabelMatchesButEachCauseMustBeKnown) {
  Expectations known = recorded(Sweep());
  known.by_key.begin()->second.note = "ours";
  Sweep renamed;
  renamed.finding().kind = "infinity";
  renamed.finding().joined = {"wrong_value.nan"};
  EXPECT_TRUE(renamed.against(known).finding().expected);
  EXPECT_THAT(renamed.cell().gone, IsEmpty());

  renamed.finding().joined.emplace_back("unwritten");
  EXPECT_FALSE(renamed.against(known).finding().expected);
  EXPECT_THAT(renamed.write(known), IsEmpty());
  ASSERT_EQ(known.by_key.size(), 1);
  EXPECT_TRUE(renamed.against(parse(write_expectations(known)).value()).finding().expected);
  EXPECT_EQ(renamed.finding().note, "ours");

  Sweep().write(known);
  EXPECT_FALSE(renamed.against(known).finding().expected);
}

TEST(Expectations, JoinedFindingsMayReachTheSumOfTheirExtents) {
  Sweep two(100);
  two.backend.findings.push_back(two.finding());
  two.backend.findings.back().kind = "zero";
  for (const std::int64_t cases : {200, 201}) {
    Sweep one(cases);
    one.finding().joined = {"wrong_value.zero"};
    EXPECT_EQ(one.against(recorded(two)).finding().expected, cases == 200);
  }
}

TEST(Expectations, ACellMayNotBeLessChecked) {
  const Expectations known = recorded(Sweep());
  Sweep fewer, overreads, skipped;
  fewer.cell().parts["core"].checked = skipped.cell().parts["core"].checked = 399;
  skipped.cell().counts.skipped = 1;
  overreads.cell().overread_bytes = 16;
  EXPECT_EQ(fewer.against(known).cell().less_checked,
            "from 400 of 400 cases to 399 of 400 cases in 'core'");
  EXPECT_EQ(overreads.against(known).cell().less_checked,
            "from 0 bytes to 16 bytes of declared over-read");
  EXPECT_EQ(overreads.against(recorded(overreads)).cell().less_checked, "");
  EXPECT_EQ(skipped.against(known).cell().less_checked, "");
}

TEST(Expectations, OnOtherCasesOnlyACollapseIsLessChecked) {
  Sweep before;
  before.cell().parts = {{"own, seed 1", {448, 272}}};
  for (const std::int64_t checked : {0, 10, 150, 272}) {
    Sweep after;
    after.cell().parts = {{"own, seed 2", {440, checked}}};
    EXPECT_EQ(after.against(recorded(before)).cell().less_checked.empty(), checked >= 150);
  }
}

TEST(Expectations, AFindingOfAPartThatWasLeftOutIsNotGone) {
  Sweep large, without;
  large.cell().parts["large"] = {2, 2};
  large.finding().extent = {{"large", {1, kEdge}}};
  const Expectations known = recorded(large);
  without.backend.findings.clear();
  large.backend.findings.clear();
  EXPECT_THAT(without.against(known).cell().gone, IsEmpty());
  EXPECT_EQ(without.cell().less_checked, "");
  EXPECT_THAT(large.against(known).cell().gone, ElementsAre("k/add/f32/wrong_value.nan"));
}

TEST(Expectations, ShardsWriteWhatTheirWholeWould) {
  Expectations known;
  Sweep(100).as_shard(1).write(known);
  EXPECT_FALSE(Sweep(101).as_shard(1).against(known).finding().expected);
  Sweep(50).as_shard(2).write(known);
  EXPECT_EQ(write_expectations(known), write_expectations(recorded(Sweep(150))));

  Sweep within = Sweep(150).as_shard(2);
  EXPECT_TRUE(within.against(known).finding().expected);
  EXPECT_EQ(within.cell().less_checked, "");
  within.cell().parts["sample, seed 1"] = {100, 99};
  EXPECT_THAT(within.against(known).cell().less_checked, HasSubstr("to 99 of 100"));
  EXPECT_FALSE(Sweep(151).as_shard(2).against(known).finding().expected);
}

TEST(Expectations, RewritingReplacesOtherSeedsAndSuiteVersions) {
  Sweep older(5, 9), other_seed(7, 3), wider, cut_short(1);
  older.request.suite_version = 1;
  Expectations known = recorded(older);
  other_seed.write(known);
  Sweep().write(known);
  cut_short.cell().counts.skipped = 300;
  cut_short.write(known);
  EXPECT_EQ(write_expectations(known), write_expectations(recorded(Sweep())));

  wider.backend.vector_bytes = 32;
  wider.write(known);
  EXPECT_FALSE(Sweep(210).against(known).finding().expected);
}

TEST(Expectations, TheFileKeepsItsCommentsAndLayout) {
  const std::string text = R"(// First.
{
  "format": "ewcheck-expectations",
  "version": 1,
  "findings": [
    // On the finding.
    {
      "key": "k/add/f32/wrong_value.nan",
      "note": "",
      "found_by": {"suite": "smoke", "contract": "strict", "against": "reference", "machine": "x86_64/512"},
      "extent": {
        "suite 2, strict, reference, x86_64/128": {"core": "209 edge", "sample, seed 1": "1 edge"}
      }
    }
  ],
  // On all cells.
  "cells": {
    "suite 2, strict, reference, x86_64/128": {
      // On the cell.
      "k/add/f32": {"checked": {"core": "400 of 400", "sample, seed 1": "100 of 100"}}
    }
  }
}
// Last.
)";
  Expectations known = parse(text).value();
  Sweep sweep;
  sweep.write(known);
  EXPECT_EQ(write_expectations(known), text);
  sweep.request.suite_version = 3;
  sweep.write(known);
  EXPECT_THAT(write_expectations(known), HasSubstr("// On the cell."));
  EXPECT_THAT(write_expectations(known), Not(HasSubstr("suite 2")));
}

TEST(Expectations, NonsenseIsRefusedWithItsPlace) {
  const auto refusal = [](const std::string& text) { return parse(text).status().reason(); };
  EXPECT_THAT(refusal(R"({"findings": [{"key": "k", "extent": {"c": {"core": "9"}}}]})"),
              HasSubstr("extent.c.core: expected the cases and their severity"));
  EXPECT_THAT(refusal(R"({"findings": [], "cells": {"c": {"k": {"checked": {"p": "5 of 4"}}}}})"),
              HasSubstr("checked.p: expected how many"));
}

}  // namespace
}  // namespace ew
