// The terminal and JUnit, on made-up results that a quick run cannot produce.
#include "cli/sweep/summary.hpp"

#include <gmock/gmock.h>

#include "validation/results/junit.hpp"

namespace ew::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

class Shown : public testing::Test {
 protected:
  Finding& add_finding(const std::string& kind, Severity severity) {
    ++cell.counts.failed;
    Finding& finding = backend.findings.emplace_back();
    finding.cell = cell.cell;
    finding.cause = "wrong_value";
    finding.kind = kind;
    finding.severity = severity;
    return finding;
  }

  std::string terminal() const { return format_summary(backend, results.request, false); }
  std::string junit() const { return write_junit(results, false); }

  Results results{
      "", "", "", {}, {}, true, {{.name = "k", .cells = {{"add/f32", {}, {.passed = 9}}}}}};
  BackendResult& backend = results.backends[0];
  CellResult& cell = backend.cells[0];
};

TEST_F(Shown, ALessCheckedCellFailsUnderAnyFailOn) {
  results.request.fail_on = Severity::unsafe;
  cell.less_checked = "9 of 272";
  EXPECT_THAT(terminal(), HasSubstr("  add  FAIL\n"));
  EXPECT_THAT(terminal(), HasSubstr("FAIL less checked in add/f32: 9 of 272\n"));
  EXPECT_THAT(junit(), HasSubstr(R"(<failure message="less checked: 9 of 272">)"));
}

TEST_F(Shown, SkippedCasesAreAnErrorUnlessAFindingFails) {
  cell.counts.skipped = 3;
  cell.skipped_because = "the oracle crashed";
  Finding& finding = add_finding("nan", Severity::edge);
  EXPECT_THAT(junit(), HasSubstr(R"(failures="1" errors="0")"));
  finding.expected = true;
  backend.count_expected();
  EXPECT_THAT(terminal(), HasSubstr("SKIPPED cases in add/f32: the oracle crashed\n"));
  EXPECT_THAT(junit(),
              HasSubstr(R"(<error message="3 case(s) were not run: the oracle crashed">)"));
}

TEST_F(Shown, AFindingGivesItsGrowthAndItsOtherKeys) {
  Finding& finding = add_finding("nan", Severity::edge);
  finding.grown = "from 209 to 368 cases";
  finding.joined = {"wrong_value.infinity"};
  for (const std::string& text : {terminal(), junit()}) {
    EXPECT_THAT(text, HasSubstr("it has grown: from 209 to 368 cases\n"));
    EXPECT_THAT(text, HasSubstr(" k/add/f32/wrong_value.infinity\n"));
  }
}

TEST_F(Shown, ALongListStillStartsWithTheWorst) {
  results.request.fail_on = Severity::edge;
  for (int i = 0; i < 50; ++i) add_finding(std::to_string(i), Severity::rounding);
  add_finding("last", Severity::wrong).grown = "by much";
  const std::string text = terminal();
  EXPECT_THAT(text, HasSubstr("\n\nFAIL wrong_value.last in add/f32 (severity wrong)\n"
                              "  known, but it has grown: by much\n"));
  EXPECT_THAT(text, HasSubstr("TOLERATED also wrong_value.39, "));
  EXPECT_THAT(text, HasSubstr("(1 wrong, 50 rounding)"));
  EXPECT_LT(std::ranges::count(text, '\n'), 100);
}

TEST_F(Shown, AWidthThatMayBeUndeclaredIsLeftOut) {
  backend.vector_bytes = 32;
  EXPECT_THAT(terminal(), HasSubstr("k: 256-bit vectors;"));
  backend.vector_bytes = 16;
  EXPECT_THAT(terminal(), Not(HasSubstr("vectors")));
  backend.name = "neon";
  EXPECT_THAT(terminal(), HasSubstr("neon: 128-bit vectors;"));
}

}  // namespace
}  // namespace ew::cli
