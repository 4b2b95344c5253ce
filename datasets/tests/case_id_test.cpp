#include <gmock/gmock.h>

#include "datasets/suites.hpp"

namespace ew {
namespace {

TEST(CaseId, SpellsOutEveryParameter) {
  const Case test{.cell = parse_cell("add/qasymm8").value(),
                  .shapes = {Shape{2, 17}},
                  .values = Values::hard,
                  .from = 5,
                  .rounds = 2,
                  .quantizations = {{{{0.1F, 3}, {1e-20F, 0}}}, {0.5F, 255}},
                  .parameters = {Rounding::half_up},
                  .layouts = {{Layout::strided, Layout::dense}, Layout::padded},
                  .placement = Placement::start,
                  .in_place = 0,
                  .threads = 3,
                  .grain = 1,
                  .range = Range{4, 30},
                  .reshaped_from = InputShapes{Shape{5, 3}, Shape{3}}};
  const std::string id =
      "add/qasymm8/2x17,scalar/hard/from=5/rounds=2/qa=0.1,3/qb=1e-20,0/qo=0.5,255/"
      "rounding=half_up/layout=strided,dense,padded/at=start/in_place=a/threads=3/grain=1/"
      "range=4,30/reshaped_from=5x3,3";
  EXPECT_EQ(case_id(test), id);
  EXPECT_TRUE(parse_case(id).value() == test);
}

TEST(CaseId, GivesBackEveryCaseOfSmoke) {
  const Capabilities able{.threads = true, .huge = true};
  for (const Case& test : make_cases(Suite::smoke, *parse_cell("add/qasymm8"), 0, able, 7).cases) {
    ASSERT_TRUE(parse_case(case_id(test)).value() == test) << case_id(test);
  }
}

TEST(CaseId, GivesBackTheCasesOfEverySuite) {
  for (const char* name : {"mul/qsymm16", "less/qasymm8", "sub.saturate/u8.s16.s16", "exp/f32"}) {
    const Cell cell = parse_cell(name).value();
    for (const Suite suite : {Suite::smoke, Suite::full, Suite::exhaustive}) {
      if (slice_count(suite, cell) == 0) continue;
      const std::vector<Case> cases = make_cases(suite, cell, 0, {32, true, true, true}, 7).cases;
      for (std::size_t i = 0; i < cases.size(); i += 1 + cases.size() / 100) {
        ASSERT_TRUE(parse_case(case_id(cases[i])).value() == cases[i]) << case_id(cases[i]);
      }
    }
  }
}

TEST(CaseId, SaysWhatIsWrong) {
  const std::pair<const char*, const char*> refusals[] = {
      {"", "OP/TYPE/SHAPES/VALUES"},
      {"ad/f32/1,1/random", "did you mean 'add/f32'"},
      {"add/f32/1/random", "2 part"},
      {"add/f32/2,3/random", "do not broadcast"},
      {"add/f32/-1,1/random", "'-1' is not a number"},
      {"add/f32/1,1/randm", "did you mean 'random'"},
      {"add/f32/1,1/grid", "only pow"},
      {"add/f32/1,1/random/thread=2", "did you mean 'threads'"},
      {"add/f32/1,1/random/threads", "no value"},
      {"add/f32/4,4/random/range=2,5", "range"},
      {"add/f32/4,1/random/in_place=b", "also the output"},
      {"add/qasymm8/1,1/random/qa=0,0", "'0' is not a number"},
      {"add/qsymm16/1,1/random/qo=1,5", "zero point"},
      {"abs/f32/1x1x1x1x1x1x1x1x1/random", "rank 9"},
      {"add/u8/4000000000x1,4000000000/random", "limit"},
      {"abs/f32/60000000x1x1/random/layout=padded,dense,dense", "limit"},
  };
  for (const auto& [id, reason] : refusals) {
    EXPECT_THAT(parse_case(id).status().reason(), testing::HasSubstr(reason)) << id;
  }
}

}  // namespace
}  // namespace ew
