// The limits that control groups put on this process, as a container or a CI job has them.
#pragma once

#include <filesystem>
#include <limits>

namespace ew {

// A limit is infinite if there is none, or if it cannot be read.
struct CgroupLimits {
  double memory_bytes = std::numeric_limits<double>::infinity();
  double cores = std::numeric_limits<double>::infinity();  // CPU time for each unit of wall time.
};

// Returns the tightest limits of the process's groups and of their ancestors, in versions 1 and 2
// of cgroups. It looks for /proc, and for the mount points that are listed there, under `root`.
CgroupLimits read_cgroup_limits(const std::filesystem::path& root = "/");

}  // namespace ew
