// The samples are files that users keep: every later release must read them, so never edit one.
#include "report/files/stored.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/random.hpp"

#include "validation/results/json.hpp"

namespace ew::report {
namespace {

const char* const kConformance = EW_SOURCE_DIR "/validation/tests/results-v1.json";

std::string sample_path(const std::string& measure) {
  return EW_SOURCE_DIR "/report/files/tests/" + measure + "-v1.json";
}

BenchResults sample(const std::string& measure) {
  return std::get<BenchResults>(read_stored(sample_path(measure)).content);
}

TEST(Stored, ConformanceOfVersionOneOpensWhole) {
  const auto results = std::get<Results>(read_stored(kConformance).content);
  EXPECT_TRUE(std::isinf(results.backends.at(0).cells.at(0).worst_error()));
  Json rewritten = Json::parse(write_results(results));
  for (Json& finding : rewritten["backends"][0]["findings"]) {
    EXPECT_EQ(finding.erase("severity") + finding.erase("keys"), 2U);
  }
  EXPECT_EQ(rewritten, Json::parse(read_stored_text(kConformance)));
}

TEST(Stored, TimingsOfVersionOneOpen) {
  const BenchResults results = sample("timed");
  EXPECT_EQ(results.measure, Measure::timed);
  EXPECT_EQ(results.cores.size(), 1U);
  EXPECT_TRUE(results.backends.at(0).peer);
  ASSERT_EQ(results.benchmarks.size(), 4U);
  const BenchmarkResult& add = results.benchmarks[0];
  EXPECT_EQ(add.backend + " " + add.cell + " " + add.workload, "planted add/f32 l1");
  EXPECT_EQ(add.elements * 12, add.bytes);
  EXPECT_EQ(add.costs.size(), 5U);
  EXPECT_EQ(add.run_costs, std::vector{add.least_cost()});
  EXPECT_EQ(results.benchmarks[1].backend, "copy");
  EXPECT_TRUE(results.benchmarks[2].unsupported && !results.benchmarks[2].measured());
}

TEST(Stored, CountsAndCyclesOfVersionOneOpen) {
  const BenchResults counted = sample("counted");
  EXPECT_EQ(counted.measure, Measure::counted);
  EXPECT_EQ(counted.benchmarks.at(0).costs, std::vector{14006.0});
  const BenchResults modelled = sample("modelled");
  EXPECT_EQ(modelled.model, "neoverse-v2");
  EXPECT_EQ(modelled.benchmarks.at(0).costs, std::vector{2479.0});
}

TEST(Stored, ADamagedFileIsReadOrRefusedByName) {
  Random random(1);
  int refused = 0;
  for (const std::string& path : {std::string(kConformance), sample_path("counted")}) {
    const std::string whole = read_stored_text(path);
    for (int round = 0; round < 100; ++round) {
      std::string text = whole;
      const auto place = static_cast<std::size_t>(random.between(0, std::ssize(text) - 1));
      text[place] = "-9e\"[{/\n"[random.between(0, 7)];
      try {
        join_shards({parse_stored("damaged", text)});
      } catch (const Error& error) {
        EXPECT_NE(std::string_view(error.what()).find("damaged"), std::string_view::npos);
        ++refused;
      }
    }
  }
  EXPECT_GT(refused, 100);
}

}  // namespace
}  // namespace ew::report
