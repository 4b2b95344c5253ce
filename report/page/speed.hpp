// Benchmarks against their fastest peer, as `ewcheck bench` rates them. The results point into the
// `BenchResults`.
#pragma once

#include <string>
#include <vector>

#include "validation/results/benchmarks.hpp"

namespace ew::report {

struct Rated {
  const BenchmarkResult* benchmark = nullptr;
  double least = 0, median = 0;  // Of its costs; 0 if it was not measured.

  const BenchmarkResult* peer =
      nullptr;       // The fastest other one on this cell and workload, if any.
  double ratio = 0;  // The peer's least cost over this one's.
  // The ratio with this one's median in place of its least, and with the peer's.
  double low = 0, high = 0;
};

// One back end's ratios, on one workload or on all.
struct Standing {
  std::string backend, workload;
  int count = 0;
  int slower = 0;   // Ratios under 1.
  double mean = 0;  // Geometric.
  Rated lowest = {}, highest = {};
};

bool is_peer(const BenchResults& results, const std::string& backend);

// Those that were not measured because they failed or gave a wrong output.
std::vector<const BenchmarkResult*> wrong_kernels(const BenchResults& results);

// One for each benchmark, in order.
std::vector<Rated> rate(const BenchResults& results);

// In the order of first appearance. Without `by_workload`, each `workload` is empty.
std::vector<Standing> standings(const std::vector<Rated>& rated, bool by_workload);

}  // namespace ew::report
