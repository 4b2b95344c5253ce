// Which benchmarks a command line asks for.
#pragma once

#include "bench/workloads.hpp"
#include "cli/options.hpp"
#include "validation/judge/contract.hpp"
#include "validation/results/benchmarks.hpp"
#include "validation/results/results.hpp"

namespace ew::cli {

struct BenchPlan {
  BenchRequest request;
  Contract contract;
  std::vector<bench::Benchmark> benchmarks = {};  // At least one, and no two of one name.
  std::optional<ModelCoverage> model = {};
};

// Throws `Error` on bad input.
BenchPlan plan_bench(const BenchOptions& options, const char* default_workload);

}  // namespace ew::cli
