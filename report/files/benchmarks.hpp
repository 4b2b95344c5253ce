// A file of `ewcheck bench --json`, as read back. docs/formats.md describes each field.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "bench/measure.hpp"
#include "validation/results/results.hpp"

namespace ew::report {

// All the records of one name.
struct Benchmark {
  std::string name;
  std::string backend, cell, workload;  // The back end of a copy is "copy".
  std::string kernel = {};
  std::int64_t elements = 0, bytes = 0;

  // Of one run: nanoseconds in each repetition, or one count of instructions or of cycles.
  // Empty if it was not measured.
  std::vector<double> costs = {};
  // The least cost in each run of the command. There are several in a merged timed file.
  std::vector<double> run_costs = {};
  std::string error = {};    // Why it was not measured.
  bool unsupported = false;  // It was declined, rather than wrong.
  bool inexact = false, coarse = false;

  bool measured() const { return !costs.empty(); }
  double least_cost() const { return std::ranges::min(costs); }
};

struct BenchBackend {
  std::string name;
  bool peer = false;
  std::string version = {};
  std::size_t vector_bytes = 0;
  std::string features = {};
  std::string device = {};
};

struct BenchCore {
  int cpu = 0;
  std::string governor = {};  // Empty, and 0, where the system does not say.
  std::int64_t khz = 0;
};

struct BenchResults {
  std::string ewcheck_version;
  std::string compiler;
  Device device;
  bench::Measure measure = bench::Measure::timed;
  int threads = 1;
  std::vector<std::string> settings = {};
  std::string started = {};
  std::vector<BenchCore> cores = {};
  std::vector<std::string> warnings = {};
  std::string model = {}, modeller = {};
  std::vector<BenchBackend> backends = {};
  std::vector<Benchmark> benchmarks = {};
};

}  // namespace ew::report
