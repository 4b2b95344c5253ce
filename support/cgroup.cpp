#include "support/cgroup.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "support/lists.hpp"

namespace ew {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

Words split(std::istream&& text, char separator) {
  Words words;
  for (std::string word; std::getline(text, word, separator);) words.push_back(word);
  return words;
}

Words split(const std::string& text, char separator) {
  return split(std::istringstream(text), separator);
}

// Where there is no limit, a file is missing, or says "max" or -1.
void tighten(double& limit, const fs::path& file) {
  double value = 0;
  if (std::ifstream(file) >> value && value > 0) limit = std::min(limit, value);
}

// Each version has its own names for the files, so a folder has only one version's.
void add_limits_of(const fs::path& group, CgroupLimits& limits) {
  for (const char* file : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    tighten(limits.memory_bytes, group / file);
  }
  double quota = 0;
  double period = 0;
  std::ifstream(group / "cpu.max") >> quota >> period;
  std::ifstream(group / "cpu.cfs_quota_us") >> quota;
  std::ifstream(group / "cpu.cfs_period_us") >> period;
  if (quota > 0 && period > 0) limits.cores = std::min(limits.cores, quota / period);
}

// A hierarchy of groups, as one line of /proc/self/mountinfo describes it.
struct Mount {
  fs::path top_group;  // The group that is at the mount point. A container sees none above it.
  fs::path folder;
  Words controllers;  // The one hierarchy of version 2 has the empty name.
};

std::vector<Mount> cgroup_mounts(const fs::path& root) {
  std::vector<Mount> mounts;
  for (const std::string& line : split(std::ifstream(root / "proc/self/mountinfo"), '\n')) {
    // The line ends in the type of the file system, its source and its options.
    const Words fields = split(line, ' ');
    if (fields.size() < 10) continue;
    const std::string& type = fields[fields.size() - 3];
    if (type != "cgroup" && type != "cgroup2") continue;
    mounts.push_back({fields[3], root / fs::path(fields[4]).relative_path(),
                      type == "cgroup" ? split(fields.back(), ',') : Words{""}});
  }
  return mounts;
}

void add_limits_down_to(const fs::path& group, const Mount& mount, CgroupLimits& limits) {
  const fs::path below = group.lexically_relative(mount.top_group);
  if (contains(below, "..")) return;
  fs::path folder = mount.folder;
  add_limits_of(folder, limits);
  for (const fs::path& step : below) add_limits_of(folder /= step, limits);
}

}  // namespace

CgroupLimits read_cgroup_limits(const fs::path& root) {
  CgroupLimits limits;
  const std::vector<Mount> mounts = cgroup_mounts(root);
  // A line is "4:cpu,cpuacct:/job" in version 1, and "0::/job" in version 2.
  for (const std::string& line : split(std::ifstream(root / "proc/self/cgroup"), '\n')) {
    const std::size_t start = line.find(':') + 1;
    const std::string controller = line.substr(start, line.find_first_of(",:", start) - start);
    const fs::path group = line.substr(line.find(':', start) + 1);
    for (const Mount& mount : mounts) {
      if (contains(mount.controllers, controller)) add_limits_down_to(group, mount, limits);
    }
  }
  return limits;
}

}  // namespace ew
