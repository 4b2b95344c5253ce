// Facts about the CPU that this process runs on. The tools ask here and nowhere else.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "ew/status.hpp"
#include "support/cgroup.hpp"

namespace ew {

struct Cache {
  int level = 0;
  std::string type;
  std::int64_t bytes = 0;

  bool operator==(const Cache&) const = default;
};

// The machine as a results file records it.
struct Device {
  std::string label;  // The name that the user gave with --device, or else the CPU's model.
  std::string architecture;
  std::string cpu;
  std::vector<std::string> features;
  std::size_t vector_bytes = 0;
  int cores = 0;  // How many this process may use.
  std::vector<Cache> caches;
  bool emulated = false;
};

// A fact that the system does not report is left empty or 0.
struct Core {
  int cpu = 0;  // The system's number for the core.
  std::string governor = {};
  std::int64_t khz = 0, max_khz = 0;
};

// Fills in every field but the label.
Device describe_device();

// `needed` lists features, separated by spaces or commas. The status is `Code::unavailable` unless
// this CPU has all of them.
Status check_cpu_features(std::string needed);

// The cores that this process may run on.
std::vector<Core> allowed_cores();

// The number of those cores, or the cgroup's share of CPU time rounded up if that is less. It is at
// least 1.
int usable_cores(const CgroupLimits& limits = read_cgroup_limits());

}  // namespace ew
