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

void ignore(std::string_view /*name*/, Patience /*patience*/) {}

// The names of the subjects whose code has run, without immediate repeats.
std::vector<std::string>& turns() {
  static std::vector<std::string> names;
  return names;
}

void note_turn(std::string_view name, Patience patience) {
  if (patience == Patience::unlimited) return;
  if (turns().empty() || turns().back() != name) turns().emplace_back(name);
}

TEST(Bench, AWrongKernelIsNotTimedEvenAfterARightOne) {
  std::vector<Contender> contenders;
  contenders.push_back({"right", std::make_unique<ShortBackend>(0)});
  contenders.push_back({"wrong", std::make_unique<ShortBackend>(1), Origin::plugin});
  set_up_timer(1, 1e-5, Order::shuffled);
  // The larger one is checked in stretches.
  for (const auto& [workload, last] :
       {std::pair("l1", "[1343]"), {"bert.ffn_bias", "[0,127,3071]"}}) {
    const Group group = time_batch(std::array{on({}, workload)}, {contenders, {}, ignore}).at(0);
    EXPECT_GT(group.subjects[0].cost, 0);
    EXPECT_EQ(group.subjects[1].cost, 0);
    EXPECT_TRUE(group.subjects[1].status.reason().starts_with(std::string("wrong at ") + last));
    EXPECT_EQ(group.best_peer(group.subjects[0]), nullptr);
  }
}

TEST(Bench, TheRepetitionsOfABatchAreShuffledTogether) {
  std::vector<Contender> contenders;
  contenders.push_back({"right", std::make_unique<ShortBackend>(0)});
  set_up_timer(20, 1e-7, Order::shuffled);
  turns().clear();
  const std::array benchmarks = {on({}, "tiny"), on({}, "l1"), on({}, "dram")};
  const std::vector<Group> groups = time_batch(benchmarks, {contenders, {}, note_turn});
  ASSERT_EQ(groups.size(), 2U);  // The third is too large to share a batch.
  for (const Group& group : groups) EXPECT_GT(group.subjects[0].cost, 0);
  // One after the other, each kernel would have a turn to be checked, timed and released, and each
  // copy a turn to be timed.
  EXPECT_GT(turns().size(), 8U);
}

TEST(Bench, RoundsKeepNeighboursTogetherAndSwapWhichGoesFirst) {
  std::vector<Contender> contenders;
  for (const char* name : {"old", "new"}) {
    contenders.push_back({name, std::make_unique<ShortBackend>(0)});
  }
  set_up_timer(3, 1e-7, Order::rounds);
  turns().clear();
  time_batch(std::array{on({}, "tiny")}, {contenders, {}, note_turn});
  std::string initials;
  for (const std::string& name : turns()) initials += name[0];
  // After the two checks come the rounds onc, cno and onc, where a repeated letter is one turn.
  EXPECT_TRUE(initials.starts_with("ononcnonc")) << initials;
}

TEST(Bench, InputsStayWithinTheContractsRanges) {
  for (const Interval range : {Interval{0.5, 1}, {1000, 1e30}, {-1e30, -1000}}) {
    const Problem problem = on({}, "l1").problem;
    Terms terms;
    terms.ranges[0] = range;
    const Tensors tensors(problem, terms);
    std::set<double> values;
    for (std::int64_t i = 0; i < problem.all().end; ++i) {
      values.insert(read_real(problem.a().type, tensors.buffers().inputs[0], i));
    }
    EXPECT_TRUE(range.holds(*values.begin()) && range.holds(*values.rbegin()));
    EXPECT_GT(values.size(), 1000U);
    EXPECT_LT(*values.rbegin() - *values.begin(), 1000);
  }
}

TEST(Bench, WorkloadsHaveTheirSizes) {
  for (const Cell& cell : kCells) {
    for (const auto& [workload, kib] : {std::pair("l1", 16), {"l2", 256}, {"dram", 384 * 1024}}) {
      const Problem problem = on(cell, workload).problem;
      std::int64_t bytes = span_bytes(problem.out);
      for (const TensorInfo& input : problem.inputs) bytes += span_bytes(input);
      EXPECT_NEAR(static_cast<double>(bytes) / 1024, kib, 0.05 * kib) << name(cell);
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
    const Tensors tensors(problem, {});
    ASSERT_TRUE(reference::run(problem, tensors.buffers()));
    std::set<double> results;
    for (std::int64_t i = 0; i < problem.all().end; ++i) {
      const double result = read_real(cell.out, tensors.buffers().out, i);
      ASSERT_TRUE(std::isfinite(result)) << name(cell);
      results.insert(result);
    }
    const bool few_by_nature =
        is_comparison(cell.op) || cell.op == Op::round || cell.overflow == Overflow::saturate;
    const bool is_boolean = cell.a() == Type::boolean || cell.out == Type::boolean;
    const bool is_whole = cell.op == Op::floor || cell.op == Op::ceil;
    EXPECT_GE(results.size(), few_by_nature ? 1U : is_boolean || is_whole ? 2U : 30U) << name(cell);
  }
}

}  // namespace
}  // namespace ew::bench
