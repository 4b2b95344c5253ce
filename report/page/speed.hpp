// Rates each benchmark against the fastest peer, as `ewcheck bench` does. A peer is an adapter or a
// plug-in. The ratings point into the `BenchResults`, which must outlive them.
#pragma once

#include <string>
#include <vector>

#include "validation/results/benchmarks.hpp"

namespace ew::report {

struct PeerRating {
  const BenchmarkResult* benchmark = nullptr;
  double least = 0, median = 0;  // The least and the median cost, or 0 if it was not measured.

  const BenchmarkResult* peer = nullptr;  // The fastest other peer on this cell and workload.
  double ratio = 0;                       // The peer's least cost over this one's.
  // These show the ratio's uncertainty. `low` uses this benchmark's median cost in place of its
  // least, and `high` uses the peer's median.
  double low = 0, high = 0;
};

// One back end's ratios, on one workload or on all.
struct RatingSummary {
  std::string backend, workload;
  int count = 0;
  int slower = 0;   // How many of the ratios are under 1.
  double mean = 0;  // The geometric mean of the ratios.
  PeerRating lowest = {}, highest = {};
};

// How fast a peer is by itself, and beside all the other back ends. Both are geometric means.
struct PeerSpeed {
  std::string backend;
  int count = 0;    // How many of its benchmarks were measured.
  double rate = 0;  // Bytes for each unit of cost, which is GB/s if it was timed.
  // The fastest other back end's cost over its own, or 0 if it never ran beside another.
  double ratio = 0;
};

// Returns the speed of each peer that was measured.
std::vector<PeerSpeed> peer_speeds(const BenchResults& results);

bool is_peer(const BenchResults& results, const std::string& backend);

// Returns the benchmarks that were not measured because they failed or gave a wrong output.
std::vector<const BenchmarkResult*> wrong_kernels(const BenchResults& results);

// Returns one rating for each benchmark, in order.
std::vector<PeerRating> rate_against_peers(const BenchResults& results);

// Returns a summary for each back end, in order of first appearance. With `by_workload`, each of a
// back end's workloads gets its own.
std::vector<RatingSummary> summarise_ratings(const std::vector<PeerRating>& rated,
                                             bool by_workload);

}  // namespace ew::report
