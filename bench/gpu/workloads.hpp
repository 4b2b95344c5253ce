// What the GPU benchmark runs. compare.py gives PyTorch the same shapes and ranges of values.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/problem.hpp"

namespace ew::gpu_bench {

struct Workload {
  std::string name;  // OP/TYPE/WORKLOAD
  Problem problem;
};

// Every cell on equal shapes (`dram`); add also on broadcasts, and on scales that give many ties.
// Each tensor that is not broadcast has at least `bytes`.
std::vector<Workload> workloads(std::size_t bytes);

// Random elements for an input: any integer or code, and floats from -8 to 8, or from 0 to 8 for
// ops whose results would otherwise be NaN.
std::vector<std::uint8_t> random_input(Op op, Type type, std::size_t bytes, unsigned seed);

}  // namespace ew::gpu_bench
