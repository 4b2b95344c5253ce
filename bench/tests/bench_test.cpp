#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "bench/group.hpp"
#include "bench/tensors.hpp"
#include "bench/timer.hpp"
#include "core/element.hpp"
#include "core/shapes.hpp"
#include "reference/tensor.hpp"

namespace ew::bench {
namespace {

// The reference, except that it leaves the last elements unwritten.
class ShortKernel : public Prepared {
 public:
  ShortKernel(Problem problem, std::int64_t missed)
      : problem_(std::move(problem)), missed_(missed) {}
  std::string kernel_name() const override { return "short"; }
  RunResult run(const Buffers& buffers, Range range) override {
    return {reference::run(problem_, buffers, {range.begin, range.end - missed_})};
  }

 private:
  Problem problem_;
  std::int64_t missed_;
};

class ShortBackend : public Backend {
 public:
  explicit ShortBackend(std::int64_t missed) : missed_(missed) {}
  BackendInfo info() const override { return {}; }
  Result<std::unique_ptr<Prepared>> prepare(const Problem& problem, Threading) override {
    return {std::make_unique<ShortKernel>(problem, missed_)};
  }

 private:
  std::int64_t missed_;
};

Benchmark on(const Cell& cell, const char* workload) {
  return benchmarks_on({cell}, {workload}).at(0);
}

void ignore(std::string_view /*name*/) {}

TEST(Bench, AWrongKernelIsNotTimedEvenAfterARightOne) {
  std::vector<Contender> contenders;
  contenders.push_back({"right", std::make_unique<ShortBackend>(0)});
  contenders.push_back({"wrong", std::make_unique<ShortBackend>(1), Origin::plugin});
  set_up_timer(1, 1e-5);
  // The larger one is checked in stretches.
  for (const auto& [workload, last] :
       {std::pair("l1", "[1343]"), {"bert.ffn_bias", "[0,127,3071]"}}) {
    const Group group = time_batch(std::array{on({}, workload)}, contenders, 1, ignore).at(0);
    EXPECT_GT(group.subjects[0].cost, 0);
    EXPECT_EQ(group.subjects[1].cost, 0);
    EXPECT_TRUE(group.subjects[1].status.reason().starts_with(std::string("wrong at ") + last));
    EXPECT_EQ(group.best_peer(group.subjects[0]), nullptr);
  }
}

TEST(Bench, TheRepetitionsOfABatchAreShuffledTogether) {
  std::vector<Contender> contenders;
  contenders.push_back({"right", std::make_unique<ShortBackend>(0)});
  set_up_timer(20, 1e-7);
  static std::vector<std::string> turns;
  const auto note = [](std::string_view name) {
    if (turns.empty() || turns.back() != name) turns.emplace_back(name);
  };
  const std::array benchmarks = {on({}, "tiny"), on({}, "l1"), on({}, "dram")};
  const std::vector<Group> groups = time_batch(benchmarks, contenders, 1, note);
  ASSERT_EQ(groups.size(), 2U);  // The third is too large to share a batch.
  for (const Group& group : groups) EXPECT_GT(group.subjects[0].cost, 0);
  // One after the other, there would be two turns to check them and two to time them.
  EXPECT_GT(turns.size(), 4U);
}

TEST(Bench, WorkloadsHaveTheirSizes) {
  for (const Cell& cell : kCells) {
    for (const auto& [workload, kib] : {std::pair("l1", 16), {"l2", 256}, {"dram", 384 * 1024}}) {
      const Problem problem = on(cell, workload).problem;
      const std::int64_t bytes = span_bytes(problem.a()) + span_bytes(problem.out) +
                                 (is_unary(problem.cell.op) ? 0 : span_bytes(problem.b()));
      EXPECT_NEAR(static_cast<double>(bytes) / 1024, kib, 0.05 * kib);
    }
    for (const Benchmark& other :
         benchmarks_on({cell}, {"scalar", "row", "column", "rgb", "ties"})) {
      EXPECT_EQ(other.problem.all(), on(cell, "l2").problem.all());
    }
  }
}

TEST(Bench, NamesAreUnique) {
  std::set<std::string> names;
  for (const Benchmark& benchmark : benchmarks_on({kCells.begin(), kCells.end()}, {"all", "l1"})) {
    EXPECT_TRUE(names.insert(benchmark_name("x", benchmark, 1)).second);
  }
  EXPECT_TRUE(names.contains("x/rsqrt/f16/layernorm.rsqrt"));
  EXPECT_FALSE(names.contains("x/add/f32/ties"));
}

TEST(Bench, ResultsAreFiniteAndVaried) {
  for (const Cell& cell : kCells) {
    const Problem problem = on(cell, "l1").problem;
    const Tensors tensors(problem);
    ASSERT_TRUE(reference::run(problem, tensors.buffers()));
    std::set<double> results;
    for (std::int64_t i = 0; i < problem.all().end; ++i) {
      const double result = read_real(cell.out, tensors.buffers().out, i);
      ASSERT_TRUE(std::isfinite(result)) << name(cell);
      results.insert(result);
    }
    const bool few_by_nature =
        is_comparison(cell.op) || cell.op == Op::round || cell.overflow == Overflow::saturate;
    EXPECT_GE(results.size(), few_by_nature ? 1U : 30U) << name(cell);
  }
}

}  // namespace
}  // namespace ew::bench
