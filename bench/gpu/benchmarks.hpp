// What the GPU benchmark runs. compare.py gives PyTorch the same shapes and ranges of values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/problem.hpp"

namespace ew::gpu_bench {

struct GpuBenchmark {
  std::string name;  // OP/TYPE/WORKLOAD
  Problem problem;
};

// Returns a benchmark named `dram` on equal shapes for every cell that has a kernel. The cells of
// add are also run on broadcasts, and on scales that give many ties. Each tensor that is not
// broadcast has at least `bytes`.
std::vector<GpuBenchmark> all_benchmarks(std::size_t bytes);

// Returns random elements for an input of the cell. Integers and codes take any value. Floats are
// from -8 to 8, or from 0 to 8 if the op's domain has no negative values.
std::vector<std::uint8_t> random_input(const Cell& cell, Type type, std::size_t bytes,
                                       unsigned seed);

}  // namespace ew::gpu_bench
