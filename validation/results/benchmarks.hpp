// What `ewcheck bench` measured. docs/formats.md explains each field.
#pragma once

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "validation/results/results.hpp"

namespace ew {

inline constexpr std::string_view kBenchFormat = "ewcheck-bench";
inline constexpr int kBenchVersion = 1;

// How the cost of a kernel was found: by a clock, by counting instructions, or by modelling cycles.
// Costs of two different measures are never compared.
enum class Measure { timed, counted, modelled };
inline constexpr std::array kMeasures = {Measure::timed, Measure::counted, Measure::modelled};

constexpr const char* measure_name(Measure measure) {
  return std::array{"timed", "counted", "modelled"}[static_cast<std::size_t>(measure)];
}

struct BenchBackend {
  std::string name;
  bool peer = false;  // It is an adapter or a plug-in, and not built in.
  std::string version = {};
  std::size_t vector_bytes = 0;
  std::string features = {};
  std::string device = {};
  // If it comes from `--baseline`, this names the back end of which it is the old build. The two
  // were timed in rounds, so their Nth repetitions ran back to back.
  std::string baseline_of = {};
};

struct BenchRequest {
  std::vector<std::string> ops = {}, types = {}, workloads = {};
  std::vector<std::map<std::string, std::string>> own_cases = {};
  std::vector<std::string> settings = {};
  int threads = 1;
  int repetitions = 1;
  double min_time = 0;
  std::string contract = "strict";  // The outputs were checked against it.
};

// What all the benchmarks of a file have in common.
struct BenchContext {
  std::string ewcheck_version;
  std::string compiler;
  Device device;
  Measure measure = Measure::timed;
  BenchRequest request = {};
  std::string started = {};
  std::vector<Core> cores = {};
  std::vector<std::string> warnings = {};
  std::string model = {};     // The core that was modelled.
  std::string modeller = {};  // The version of llvm-mca that modelled it.
  std::vector<BenchBackend> backends = {};

  // Maps the name of each back end from `--baseline` to the name of its new build.
  std::map<std::string, std::string> baselines() const {
    std::map<std::string, std::string> names;
    for (const BenchBackend& backend : backends) {
      if (!backend.baseline_of.empty()) names[backend.name] = backend.baseline_of;
    }
    return names;
  }
};

// One record of the file: a repetition, a count, or the reason why there is neither.
struct BenchRecord {
  std::string name;
  bool failed = false;
  std::string error = {};
  bool unsupported = false;  // It failed only because the back end declined it.
  double nanoseconds = 0;
  std::int64_t instructions = 0, cycles = 0;
  std::int64_t unmodelled = 0;  // How many of the instructions the model does not know.
};

// What was measured. Only the first record of each benchmark holds these facts.
struct BenchmarkFacts {
  std::string backend, cell, workload, kernel;
  std::int64_t elements = 0, bytes = 0;
  std::vector<std::vector<std::int64_t>> shapes = {};
  // The scale and the zero point of each quantized tensor, by its name, such as "a" or "out".
  std::map<std::string, std::pair<float, std::int32_t>> quantization = {};
  std::string rounding = {};
  std::optional<std::string> inexact = {};  // How a peer's output misses the contract.
  bool coarse = false;                      // The output misses the inference contract too.
  double configure_ns = 0;
};

// One benchmark on one back end, to be written.
struct MeasuredBenchmark {
  BenchmarkFacts facts;
  BenchRecord record;   // It is left out if there are timings.
  std::string timings;  // Google Benchmark's records, as a JSON list.
};

// One benchmark on one back end, as read back: all the records that have its name.
struct BenchmarkResult {
  std::string name;
  std::string backend, cell, workload;  // The plain copy that is timed too has the back end "copy".
  std::string kernel = {};
  std::int64_t elements = 0, bytes = 0;

  // The nanoseconds that the kernel took in each repetition, or a single count of instructions or
  // of cycles. The list is empty if the kernel was not measured.
  std::vector<double> costs = {};
  // The least cost in each run of the command. There are several in a merged timed file.
  std::vector<double> run_costs = {};
  std::string error = {};    // Why it was not measured.
  bool unsupported = false;  // It was declined, rather than wrong.
  bool inexact = false, coarse = false;

  bool measured() const { return !costs.empty(); }
  double least_cost() const { return std::ranges::min(costs); }
};

struct BenchResults : BenchContext {
  std::vector<BenchmarkResult> benchmarks = {};
};

// `timer_context` is Google Benchmark's own "context", as JSON, and is empty if nothing was timed.
// A file that is not timed holds nothing that changes from run to run.
std::string write_benchmarks(BenchContext context, const std::string& timer_context,
                             std::vector<MeasuredBenchmark> benchmarks);

// Throws `Error`, with the place in the file, on a value that ewcheck could not have written.
BenchResults read_benchmarks(UserJson top);

// Returns one file with the records of all `texts`, which must have been read and found alike.
// Each timed record gets the number of its run. Keys that this release does not know are kept.
std::string join_benchmark_files(const std::vector<std::string>& texts);

}  // namespace ew
