#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "bench/group.hpp"
#include "bench/tensors.hpp"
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

TEST(Bench, AWrongKernelIsNotTimedEvenAfterARightOne) {
  std::vector<Contender> contenders;
  contenders.push_back({"right", std::make_unique<ShortBackend>(0)});
  contenders.push_back({"wrong", std::make_unique<ShortBackend>(1)});
  Timer timer(1, 1e-5);
  // The larger one is checked in stretches.
  for (const Workload& workload : {kWorkloads[0], Workload{"large", 4000 * kKiB}}) {
    const Group group = measure(*problem_on({}, workload), workload, contenders, 1, timer);
    EXPECT_GT(group.subjects[0].seconds, 0);
    EXPECT_EQ(group.subjects[1].seconds, 0);
    EXPECT_TRUE(group.subjects[1].status.reason().starts_with(
        "wrong at [" + std::to_string(group.elements - 1) + "]"));
  }
}

TEST(Bench, WorkloadsHaveTheirSizes) {
  for (const Cell& cell : kCells) {
    for (const Workload& workload : kWorkloads) {
      const std::optional<Problem> problem = problem_on(cell, workload);
      if (workload.pattern == Workload::Pattern::same) {
        const std::int64_t bytes = span_bytes(problem->a) + span_bytes(problem->out) +
                                   (problem->unary() ? 0 : span_bytes(problem->b));
        EXPECT_NEAR(bytes, workload.bytes, 0.05 * static_cast<double>(workload.bytes));
      } else if (!is_unary(cell.op)) {
        EXPECT_EQ(problem->all(), problem_on(cell, kWorkloads[1])->all());
      }
    }
  }
}

TEST(Bench, ResultsAreFiniteAndVaried) {
  for (const Cell& cell : kCells) {
    const Problem problem = *problem_on(cell, kWorkloads[0]);
    const Tensors tensors(problem);
    ASSERT_TRUE(reference::run(problem, tensors.buffers()));
    std::set<double> results;
    for (std::int64_t i = 0; i < problem.all().end; ++i) {
      const double result = read_element(cell.out, tensors.buffers().out, i);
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
