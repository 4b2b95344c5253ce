// What the faulty plug-ins cannot show: sub-ranges and reshaping, and how cases are counted.
#include <gmock/gmock.h>

#include "validation/tests/test_backend.hpp"

namespace ew {
namespace {

using testing::ElementsAre;

TEST(Smoke, FindsAKernelThatIgnoresItsRange) {
  const auto kernel = [](const Call& call) { return reference::run(call.problem, call.buffers); };
  const BackendResult result = run_smoke(kernel, {*parse_cell("add/f32")});
  ASSERT_THAT(labels_of(result), ElementsAre("write_outside.between"));
  EXPECT_THAT(result.findings[0].diagnosis, testing::Contains("only for a part of the output"));
}

TEST(Smoke, FindsASizeThatIsStaleAfterAReshape) {
  const auto kernel = [](const Call& call) {
    const std::int64_t end =
        call.reshaped ? std::min<std::int64_t>(call.range.end, 15) : call.range.end;
    return reference::run(call.problem, call.buffers, {std::min(call.range.begin, end), end});
  };
  EXPECT_THAT(labels_of(run_smoke(kernel, {*parse_cell("less/s16")})),
              ElementsAre("unwritten.reshape"));
}

TEST(Smoke, GivesOneDigestAtEveryVectorLength) {
  const auto digest = [](std::size_t vector_bytes) {
    return run_smoke(&Call::run_reference, {*parse_cell("exp/f32")}, vector_bytes)
        .cells.at(0)
        .digest;
  };
  EXPECT_NE(digest(16), "");
  EXPECT_EQ(digest(16), digest(48));
}

TEST(Sweep, SkipsTheRestOfACellThatKeepsCrashing) {
  const auto kernel = [](const Call& call) {
    if (call.problem.cell.op == Op::add) std::abort();
    return call.run_reference();
  };
  const BackendResult result = run_smoke(kernel, {*parse_cell("add/u8"), *parse_cell("sub/u8")});
  const Counts& broken = result.cells.at(0).counts;
  EXPECT_EQ(broken.failed, 128);
  EXPECT_EQ(broken.skipped, broken.total() - 128);
  EXPECT_GT(broken.skipped, 100);
  EXPECT_EQ(result.cells.at(1).counts.passed, result.cells.at(1).counts.total());
}

TEST(Sweep, CountsUnsupportedCasesApart) {
  const auto kernel = [](const Call& call) {
    return call.problem.out.shape.size() == 1 ? call.run_reference()
                                              : Status(Code::unsupported, "vectors only");
  };
  const BackendResult result = run_smoke(kernel, {*parse_cell("add/f32")});
  EXPECT_THAT(labels_of(result), testing::IsEmpty());
  EXPECT_GT(result.counts().unsupported, 100);
  EXPECT_GT(result.counts().passed, 20);
  EXPECT_EQ(result.cells.at(0).declined, "vectors only");
}

}  // namespace
}  // namespace ew
