#include "validation/results/results.hpp"

#include <gmock/gmock.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <sstream>

#include "validation/results/inventory.hpp"
#include "validation/tests/test_backend.hpp"

namespace ew {
namespace {

using testing::HasSubstr;

std::string stored_results() {
  std::ostringstream text;
  text << std::ifstream(EW_TEST_DIR "/results-v1.json").rdbuf();
  return text.str();
}

TEST(Results, OfVersionOneOpenWhole) {
  const Result<Results> results = read_results(stored_results());
  ASSERT_TRUE(results) << results.status().reason();
  EXPECT_TRUE(std::isinf(results->backends.at(0).cells.at(0).worst_error()));
  EXPECT_EQ(write_results(*results), stored_results());
}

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

  const Results read = read_results(text).value();
  EXPECT_EQ(read.device.label, "caf\\xe9 \"1\"");
  EXPECT_EQ(read.request.seed, UINT64_MAX);
  EXPECT_TRUE(std::isinf(read.backends.at(0).cells.at(0).positive.at(0)));
  EXPECT_EQ(write_results(read), text);
}

TEST(Results, ThatCannotBeReadSayWhy) {
  const auto reason = [](const std::string& text) { return read_results(text).status().reason(); };
  EXPECT_THAT(reason(stored_results().substr(0, 500)), HasSubstr("end of input"));
  EXPECT_THAT(reason(R"({"benchmarks": []})"), HasSubstr("format"));
  EXPECT_THAT(reason(R"({"format": "ewcheck-conformance", "version": 2})"), HasSubstr("version 2"));
  EXPECT_THAT(reason(R"({"format": "ewcheck-conformance", "version": 1})"), HasSubstr("not found"));
  EXPECT_THAT(reason(std::string(100'000, '[')), HasSubstr("levels deep"));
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
