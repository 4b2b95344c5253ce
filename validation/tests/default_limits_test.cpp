#include "validation/sweep/default_limits.hpp"

#include <gtest/gtest.h>

namespace ew {
namespace {

constexpr std::int64_t kGiB = 1 << 30;

TEST(SweepLimits, ASuiteGetsEveryCore) {
  const SweepLimits limits = default_limits(0, kGiB, 8).value();
  EXPECT_EQ(limits.jobs, 8);
  EXPECT_EQ(limits.timeout, 20);
}

TEST(SweepLimits, ALargeLayerGetsFewerWorkersAndMoreTime) {
  const SweepLimits limits = default_limits(1 << 24, 12 * kGiB, 8).value();
  EXPECT_EQ(limits.jobs, 3);
  EXPECT_EQ(limits.timeout, 80);
  EXPECT_EQ(default_limits(1 << 24, 2 * kGiB, 8).value().jobs, 1);
}

TEST(SweepLimits, ALayerThatNoWorkerCouldHoldIsRefused) {
  EXPECT_EQ(default_limits(1 << 26, 4 * kGiB, 8).status().reason(),
            "checking 67108864 elements takes 8192 MiB, and this machine has 4096 MiB");
}

}  // namespace
}  // namespace ew
