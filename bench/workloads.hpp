// The problems on which cells are measured.
#pragma once

#include <string>
#include <vector>

#include "datasets/own_cases.hpp"

namespace ew::bench {

struct Benchmark {
  Problem problem;  // Its tensors have no gaps.
  std::string workload;
  LayerDataId data = 0;   // Values that take the place of drawn ones.
  bool is_layer = false;  // Whether the user gave it a name and a shape, and so wants a total.
};

// Such as "avx2/add.saturate/s8/l2/threads:2".
std::string benchmark_name(const std::string& backend, const Benchmark& benchmark, int threads);

// Each cell on each of the named workloads that has it. A name also stands for those that continue
// it after a dot, and there are "networks" and "all". Throws `Error` on an unknown name. Pinned
// shapes take the place of the workloads, and the benchmark's `workload` is then empty.
std::vector<Benchmark> benchmarks_on(const std::vector<Cell>& cells,
                                     const std::vector<std::string>& workloads,
                                     const Pins& pins = {});

}  // namespace ew::bench
