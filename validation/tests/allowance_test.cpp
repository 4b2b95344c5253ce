#include "validation/allowance.hpp"

#include <gtest/gtest.h>

namespace ew {
namespace {

constexpr std::int64_t kGiB = 1 << 30;

TEST(Allowance, ASuiteGetsEveryCore) {
  const Allowance allowance = allowance_for(0, kGiB, 8).value();
  EXPECT_EQ(allowance.jobs, 8);
  EXPECT_EQ(allowance.timeout, 20);
}

TEST(Allowance, ALargeLayerGetsFewerWorkersAndMoreTime) {
  const Allowance allowance = allowance_for(1 << 24, 12 * kGiB, 8).value();
  EXPECT_EQ(allowance.jobs, 3);
  EXPECT_EQ(allowance.timeout, 80);
  EXPECT_EQ(allowance_for(1 << 24, 2 * kGiB, 8).value().jobs, 1);
}

TEST(Allowance, ALayerThatNoWorkerCouldHoldIsRefused) {
  EXPECT_EQ(allowance_for(1 << 26, 4 * kGiB, 8).status().reason(),
            "checking 67108864 elements takes 8192 MiB, and this machine has 4096 MiB");
}

}  // namespace
}  // namespace ew
