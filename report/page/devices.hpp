// Stored files, sorted by the device that made them. Nothing is dropped: whatever would collide
// gets a name of its own, and a note.
#pragma once

#include <string>
#include <vector>

#include "report/files/stored.hpp"

namespace ew::report {

// One back end in one run.
struct Sweep {
  std::string name;  // Unique in its device: "avx2", then "avx2 (2)".
  std::string path;
  Results run;  // Without its back ends.
  BackendResult backend;
};

// The benchmarks of files that were measured alike and have no cell and workload in common.
struct BenchSet {
  std::string name;  // Unique in its device, and starts with the measure.
  std::vector<std::string> paths;
  BenchResults results;

  bool timed_under_emulation() const {
    return results.measure == Measure::timed && results.device.emulated;
  }
};

// One label on one kind of hardware.
struct DeviceReport {
  std::string name;  // The label, made unique.
  Device device;
  std::vector<std::string> notes = {};
  std::vector<Sweep> sweeps = {};
  std::vector<BenchSet> benches = {};
};

// In the order of the files.
std::vector<DeviceReport> group_by_device(std::vector<Stored> files);

}  // namespace ew::report
