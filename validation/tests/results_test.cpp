#include "validation/results/results.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include "validation/harness/list.hpp"
#include "validation/tests/test_backend.hpp"

namespace ew {
namespace {

using testing::HasSubstr;

TEST(Results, KeepInfiniteErrorsAndLabelsInAnyEncoding) {
  const auto kernel = [](const Call& call) {
    Problem other = call.problem;
    other.cell.op = Op::neg;
    return reference::run(other, call.buffers, call.range);
  };
  Results results = start_results({.suite = "smoke", .seed = UINT64_MAX}, "caf\xE9 \"1\"");
  results.backends.push_back(run_smoke(kernel, {*parse_cell("exp/f16")}));
  const std::string text = write_results(results);
  EXPECT_THAT(text, HasSubstr(R"("key": "test/exp/f16/inaccurate")"));
  EXPECT_THAT(text, HasSubstr(R"("label": "caf\\xe9 \"1\"")"));
  EXPECT_THAT(text, HasSubstr(R"("seed": 18446744073709551615)"));
  EXPECT_THAT(text, HasSubstr(R"("0": "inf")"));
}

TEST(Probe, SurvivesABackEndThatDiesOrHangsWhileOpening) {
  const auto reason = [](void (*act)(), double timeout) {
    const auto open = [act] {
      act();
      return Result<std::unique_ptr<Backend>>(Status(Code::unavailable, "no such CPU"));
    };
    return probe_backend({"test", open}, false, timeout).unavailable.value_or("available");
  };
  EXPECT_EQ(reason([] {}, kDefaultTimeout), "no such CPU");
  EXPECT_THAT(reason([] { std::abort(); }, kDefaultTimeout), HasSubstr("signal 6"));
  EXPECT_THAT(reason([] { pause(); }, 0.1), HasSubstr("no answer"));
}

}  // namespace
}  // namespace ew
