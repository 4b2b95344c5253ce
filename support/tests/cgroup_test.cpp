#include "support/cgroup.hpp"

#include <gtest/gtest.h>
#include <unistd.h>

#include <cmath>
#include <fstream>
#include <map>

#include "support/bytes.hpp"
#include "support/cpu.hpp"

namespace ew {
namespace {

// Reads the limits from a made-up root folder that has just these files.
CgroupLimits limits_under(const std::map<std::string, std::string>& files) {
  const std::filesystem::path root = testing::TempDir() + "ew-cgroup-" + std::to_string(getpid());
  for (const auto& [path, text] : files) {
    std::filesystem::create_directories((root / path).parent_path());
    std::ofstream(root / path) << text << '\n';
  }
  const CgroupLimits limits = read_cgroup_limits(root);
  std::filesystem::remove_all(root);
  return limits;
}

constexpr const char* kVersion2Mounts =
    "22 1 8:1 / / rw - ext4 /dev/sda1 rw\n"
    "30 22 0:26 / /sys/fs/cgroup rw shared:4 - cgroup2 cgroup2 rw,nsdelegate";

TEST(Cgroup, TheTightestAncestorCountsInVersion2) {
  const CgroupLimits limits = limits_under({{"proc/self/mountinfo", kVersion2Mounts},
                                            {"proc/self/cgroup", "0::/ci/job:7"},
                                            {"sys/fs/cgroup/ci/memory.max", "4000000"},
                                            {"sys/fs/cgroup/ci/cpu.max", "max 100000"},
                                            {"sys/fs/cgroup/ci/job:7/memory.max", "max"},
                                            {"sys/fs/cgroup/ci/job:7/memory.high", "5000000"},
                                            {"sys/fs/cgroup/ci/job:7/cpu.max", "150000 100000"},
                                            {"sys/fs/cgroup/other/memory.max", "1000"}});
  EXPECT_EQ(limits.memory_bytes, 4000000);
  EXPECT_EQ(limits.cores, 1.5);
}

TEST(Cgroup, AContainerHasItsOwnGroupAtTheMountPoint) {
  EXPECT_EQ(limits_under({{"proc/self/mountinfo", kVersion2Mounts},
                          {"proc/self/cgroup", "0::/"},
                          {"sys/fs/cgroup/memory.high", "7000"}})
                .memory_bytes,
            7000);
  const CgroupLimits limits =
      limits_under({{"proc/self/mountinfo",
                     "31 22 0:27 /docker/a /cg/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n"
                     "32 22 0:28 /docker/a /cg/memory ro - cgroup cgroup rw,memory\n"
                     "33 22 0:28 /docker/b /cg/foreign ro - cgroup cgroup rw,memory"},
                    {"proc/self/cgroup", "5:memory:/docker/a/step\n4:cpu,cpuacct:/docker/a\n0::/"},
                    {"cg/cpu,cpuacct/cpu.cfs_quota_us", "25000"},
                    {"cg/cpu,cpuacct/cpu.cfs_period_us", "50000"},
                    {"cg/memory/memory.limit_in_bytes", "9223372036854771712"},
                    {"cg/memory/step/memory.limit_in_bytes", "8000"},
                    {"cg/foreign/memory.limit_in_bytes", "1000"}});
  EXPECT_EQ(limits.memory_bytes, 8000);
  EXPECT_EQ(limits.cores, 0.5);
}

TEST(Cgroup, WhatIsMissingOrUnlimitedSetsNoLimit) {
  for (const CgroupLimits limits :
       {limits_under({}),
        limits_under({{"proc/self/mountinfo", "31 22 0:27 / /cg ro - cgroup cgroup rw,cpu\nnoise"},
                      {"proc/self/cgroup", "4:cpu:/\nnoise"},
                      {"cg/cpu.cfs_quota_us", "-1"},
                      {"cg/cpu.cfs_period_us", "100000"}})}) {
    EXPECT_TRUE(std::isinf(limits.memory_bytes) && std::isinf(limits.cores));
  }
}

TEST(Cgroup, LimitsOnlyLowerWhatTheMachineHas) {
  const auto allowed = static_cast<int>(allowed_cores().size());
  EXPECT_EQ(usable_cores({.cores = 0.25}), 1);
  EXPECT_EQ(usable_cores({.cores = 1.5}), std::min(allowed, 2));
  EXPECT_EQ(usable_cores({}), allowed);
  EXPECT_EQ(half_of_ram({.memory_bytes = 8000}), 4000);
  EXPECT_EQ(half_of_ram({.memory_bytes = 0x1p63}), half_of_ram({}));
}

}  // namespace
}  // namespace ew
