#include "bench/gpu/benchmarks.hpp"

#include <algorithm>
#include <random>

#include "bench/workloads.hpp"
#include "cl/op_list.hpp"
#include "core/element.hpp"
#include "reference/ops/record.hpp"

namespace ew::gpu_bench {
namespace {

Problem on_shapes(const Cell& cell, const Shape& a, const Shape& b) {
  Pins pins;
  pins.shapes.push_back(a);
  for (std::size_t i = 1; i < cell.inputs.size(); ++i) pins.shapes.push_back(b);
  return bench::benchmarks_on({cell}, {}, pins).at(0).problem;
}

Problem with_scales(Problem problem, float a, float b, float out) {
  problem.inputs[0].quantization.scale = a;
  problem.inputs[1].quantization.scale = b;
  problem.out.quantization.scale = out;
  return problem;
}

}  // namespace

std::vector<GpuBenchmark> all_benchmarks(std::size_t bytes) {
  std::vector<GpuBenchmark> all;
  for (const Cell& cell : kCells) {
    if (opencl::find_listed(cell) == nullptr) continue;
    std::size_t smallest = size_of(cell.out);
    for (const Type type : cell.inputs) smallest = std::min(smallest, size_of(type));
    // No tensor may take more than four times `bytes`.
    if (cell.a() == Type::s64 || cell.out == Type::s64)
      smallest = std::max<std::size_t>(smallest, 2);
    // The count is rounded up so that it makes whole rows of both 1024 and 3.
    const auto count = static_cast<std::int64_t>((bytes / smallest + 3071) / 3072 * 3072);
    const auto add = [&](const char* label, const Problem& problem) {
      all.push_back({name(cell) + "/" + label, problem});
    };
    const Problem same = on_shapes(cell, {count}, {count});
    add("dram", same);
    if (cell.op != Op::add) continue;
    add("dram_row", on_shapes(cell, {count / 1024, 1024}, {1024}));
    add("dram_column", on_shapes(cell, {count / 1024, 1024}, {count / 1024, 1}));
    add("dram_rgb", on_shapes(cell, {count / 3, 3}, {3}));
    if (!is_quantized(cell.a())) continue;
    add("dram_ties", with_scales(same, 0.5F, 0.5F, 1));
    add("dram_near_ties", with_scales(same, 0.1F, 0.3F, 0.2F));
  }
  return all;
}

std::vector<std::uint8_t> random_input(const Cell& cell, Type type, std::size_t bytes,
                                       unsigned seed) {
  std::mt19937 random(seed);
  std::vector<std::uint8_t> data(bytes);
  if (!is_float(type)) {
    std::generate(data.begin(), data.end(), [&] { return static_cast<std::uint8_t>(random()); });
    return data;
  }
  const bool positive = has_positive_domain(cell);
  std::uniform_real_distribution<double> value(positive ? 0 : -8, 8);
  for (std::size_t i = 0; i < bytes / size_of(type); ++i) {
    write_real(type, data.data(), static_cast<std::int64_t>(i), value(random));
  }
  return data;
}

}  // namespace ew::gpu_bench
