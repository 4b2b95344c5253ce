#include "report/gate/statistics.hpp"

#include <gtest/gtest.h>

namespace ew::report {
namespace {

TEST(Statistics, TheLimitIsALittleAboveStudentsQuantile) {
  struct Quantile {
    double freedom, chance, exact;
  };
  for (const auto [freedom, chance, exact] : {Quantile{2, 0.01, 6.965},
                                              {4, 0.01, 3.747},
                                              {18, 0.001, 3.610},
                                              {20, 0.0005, 3.850},
                                              {20, 0.0001, 4.539}}) {
    EXPECT_GT(student_limit(freedom, chance), exact);
    EXPECT_LT(student_limit(freedom, chance), 1.45 * exact);
  }
}

TEST(Statistics, ThreeUndisturbedRunsOfThirtyShowASlowdown) {
  Timings timings{std::vector(30, 200.0), std::vector(30, 240.0), true};
  for (const std::size_t run : {4, 11, 23}) {
    timings.before[run] = 100 + 0.1 * static_cast<double>(run);
    timings.after[run + 1] = 1.2 * timings.before[run];
  }
  const TimeChange change = find_time_changes({timings}).at(0);
  EXPECT_NEAR(change.ratio(), 1.2, 1e-9);
  EXPECT_LT(change.noise, 1.1);
}

TEST(Statistics, OneLuckyRunIsNoise) {
  Timings timings{std::vector(30, 200.0), std::vector(30, 200.0), true};
  timings.before[7] = 100;
  const TimeChange change = find_time_changes({timings}).at(0);
  EXPECT_GT(change.ratio(), 1.1);
  EXPECT_GT(change.noise, change.ratio());
}

}  // namespace
}  // namespace ew::report
