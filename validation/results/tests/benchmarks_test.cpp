#include "validation/results/benchmarks.hpp"

#include <gmock/gmock.h>

namespace ew {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string file_of(Measure measure, const BenchRecord& record) {
  const BenchmarkFacts facts{.backend = "k",
                             .cell = "neg/qasymm8",
                             .workload = "l1",
                             .kernel = "fast",
                             .elements = 6,
                             .bytes = 12,
                             .shapes = {{2, 3}},
                             .quantization = {{"a", {0.5F, 3}}, {"out", {0.25F, -1}}},
                             .inexact = "at [1]"};
  BenchContext context;
  context.measure = measure;
  context.model = "core";
  return write_benchmarks(context, "", {{facts, record, "[]"}});
}

BenchmarkResult first_benchmark(const std::string& text) {
  BenchResults results;
  parse_user_json(text, "f", [&](UserJson top) { results = read_benchmarks(top); }).check();
  return results.benchmarks.at(0);
}

TEST(BenchmarkFile, CountsAndCyclesAreWrittenAndReadBack) {
  const BenchRecord record{
      .name = "k/neg/qasymm8/l1", .instructions = 70, .cycles = 20, .unmodelled = 2};
  const std::string counted = file_of(Measure::counted, record);
  EXPECT_THAT(
      counted,
      HasSubstr(R"({"name":"k/neg/qasymm8/l1","run_name":"k/neg/qasymm8/l1",)"
                R"("run_type":"iteration","iterations":1,"instructions":70,"family_index":0,)"
                R"("backend":"k","cell":"neg/qasymm8","workload":"l1","label":"fast",)"
                R"("elements":6,"bytes":12,"shapes":[[2,3]],)"
                R"("quantization":{"a":[0.5,3],"out":[0.25,-1]},)"
                R"("inexact":"at [1]","coarse":false})"));
  EXPECT_THAT(counted, Not(testing::ContainsRegex("started|repetitions|model")));
  EXPECT_EQ(first_benchmark(counted).costs, std::vector{70.0});
  EXPECT_TRUE(first_benchmark(counted).inexact);

  const std::string modelled = file_of(Measure::modelled, record);
  EXPECT_THAT(modelled, HasSubstr(R"("instructions":70,"cycles":20,"unmodelled":2,)"));
  EXPECT_THAT(modelled, HasSubstr(R"("model": "core")"));
  EXPECT_EQ(first_benchmark(modelled).costs, std::vector{20.0});
}

TEST(BenchmarkFile, ADeclinedBenchmarkKeepsItsReason) {
  const BenchRecord record{
      .name = "k/neg/qasymm8/l1", .failed = true, .error = "no", .unsupported = true};
  for (const Measure measure : kMeasures) {
    const BenchmarkResult read = first_benchmark(file_of(measure, record));
    EXPECT_EQ(read.error, "no");
    EXPECT_TRUE(read.unsupported && !read.measured());
  }
}

}  // namespace
}  // namespace ew
