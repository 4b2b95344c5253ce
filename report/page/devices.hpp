// Groups stored files by the device that made them. Nothing is dropped: if two devices or two
// sweeps have the same name, the second gets a number, and the report gets a note.
#pragma once

#include <string>
#include <vector>

#include "report/files/stored.hpp"
#include "validation/results/ranking.hpp"

namespace ew::report {

// The conformance results of one back end in one run.
struct Sweep {
  std::string name;  // It is unique within the device: "avx2", then "avx2 (2)".
  std::string path;
  Results run;  // Its list of back ends is left empty.
  BackendResult backend;

  std::vector<RankedCell> cells() const { return rank_cells(backend, run.request); }
  std::vector<RankedFinding> findings() const { return rank_findings(backend, run.request); }
};

// Benchmarks that are shown together. Files join one set if they were measured in the same way,
// and no two of them have the same cell on the same workload.
struct BenchSet {
  std::string name;  // It is unique within the device, and starts with the measure.
  std::vector<std::string> paths;
  BenchResults results;

  bool timed_under_emulation() const {
    return results.measure == Measure::timed && results.device.emulated;
  }
};

// Everything that was run under one device label on one kind of hardware.
struct DeviceReport {
  std::string name;  // The label, made unique.
  Device device;
  std::vector<std::string> notes = {};
  std::vector<Sweep> sweeps = {};
  std::vector<BenchSet> benches = {};
};

// The devices are in the order in which the files first name them.
std::vector<DeviceReport> group_by_device(std::vector<StoredFile> files);

}  // namespace ew::report
