#include "bench/workloads.hpp"

#include <algorithm>
#include <functional>

#include "core/names.hpp"
#include "datasets/parameter_sets.hpp"
#include "datasets/quantizations.hpp"
#include "datasets/ties.hpp"
#include "datasets/workloads/networks.hpp"

namespace ew::bench {
namespace {

// Which tensors have their two axes the other way round in memory.
enum class Transposed { none, a, all };

struct Workload {
  std::string_view name;
  std::function<std::optional<InputShapes>(const Cell&)> shapes;  // None if it lacks the cell.
  QuantizationKind scales = QuantizationKind::realistic;
  bool of_network = false;
  Transposed transposed = Transposed::none;

  std::string_view family() const { return name.substr(0, name.find('.')); }
  bool is_called(std::string_view wanted) const {
    return wanted == name || wanted == family() || wanted == "all" ||
           (wanted == "networks" && of_network);
  }
};

// The most elements, in multiples of `step`, whose tensors fit in `kib` if none is broadcast.
std::int64_t elements_in(std::int64_t kib, std::int64_t step, const Cell& cell) {
  const auto element_bytes = static_cast<std::int64_t>(operand_width(cell) / 8 + size_of(cell.out));
  return kib * 1024 / element_bytes / step * step;
}

// A step of 64 elements would leave too much of the 16 KiB unused for a 64-bit type.
std::int64_t l1_elements(const Cell& cell) {
  return elements_in(16, size_of(cell.a()) == 8 ? 32 : 64, cell);
}

// Rows of 256 and of 3 both divide 768, so every broadcast has as many elements.
std::int64_t l2_elements(const Cell& cell) { return elements_in(256, 768, cell); }

InputShapes flat(std::int64_t count) { return {Shape{count}, Shape{count}, Shape{count}}; }

// `shapes` takes the number of elements.
Workload broadcasting(std::string_view name, InputShapes (*shapes)(std::int64_t)) {
  return {name, [shapes](const Cell& cell) {
            return is_unary(cell.op) ? std::nullopt : std::optional(shapes(l2_elements(cell)));
          }};
}

std::optional<InputShapes> tie_shapes(const Cell& cell) {
  return has_tie_search(cell) ? std::optional(flat(l2_elements(cell))) : std::nullopt;
}

Workload transposing(std::string_view name, Transposed transposed) {
  const auto shapes = [](const Cell& cell) {
    const Shape shape = {l2_elements(cell) / 256, 256};
    return InputShapes{shape, shape, shape};
  };
  return {.name = name, .shapes = shapes, .transposed = transposed};
}

void transpose(Problem& problem, Transposed transposed) {
  if (transposed == Transposed::none) return;
  const Strides strides = {1, problem.out.shape[0]};
  problem.inputs[0].strides = strides;
  if (transposed == Transposed::a) return;
  for (std::size_t i = 1; i < problem.inputs.size(); ++i) problem.inputs[i].strides = strides;
  problem.out.strides = strides;
}

std::vector<Workload> all_workloads() {
  std::vector<Workload> workloads = {
      {"tiny", [](const Cell&) { return flat(16); }},
      {"l1", [](const Cell& cell) { return flat(l1_elements(cell)); }},
      {"l2", [](const Cell& cell) { return flat(l2_elements(cell)); }},
      {"dram", [](const Cell& cell) { return flat(elements_in(384 * 1024, 768, cell)); }},
      broadcasting("scalar", [](std::int64_t n) { return InputShapes{Shape{n}, Shape{1}}; }),
      broadcasting("row",
                   [](std::int64_t n) { return InputShapes{Shape{n / 256, 256}, Shape{256}}; }),
      broadcasting(
          "column",
          [](std::int64_t n) { return InputShapes{Shape{n / 256, 256}, Shape{n / 256, 1}}; }),
      broadcasting("rgb", [](std::int64_t n) { return InputShapes{Shape{n / 3, 3}, Shape{3}}; }),
      transposing("transposed", Transposed::a),
      transposing("fortran", Transposed::all),
      {"ties", tie_shapes, QuantizationKind::halves},
      {"ties.decimal", tie_shapes, QuantizationKind::decimal},
  };
  for (const Layer& layer : network_layers()) {
    const auto shapes = [layer](const Cell& cell) {
      return cell.op == layer.op && is_network_type(cell.a()) ? std::optional(layer.shapes)
                                                              : std::nullopt;
    };
    workloads.push_back({layer.name, shapes, QuantizationKind::realistic, true});
  }
  return workloads;
}

void check_workload_names(const std::vector<Workload>& table,
                          const std::vector<std::string>& names) {
  std::vector<std::string> families = {"all", "networks"};
  std::vector<std::string> members;
  for (const Workload& workload : table) {
    if (families.back() != workload.family()) families.emplace_back(workload.family());
    members.emplace_back(workload.name);
  }
  for (const std::string& wanted : names) {
    const bool member = wanted.find('.') != std::string::npos;
    find_named("workload", wanted, member ? members : families, std::identity()).status().check();
  }
}

// Scales that are not pinned depend on the cell and their kind alone.
Problem problem_on(const Cell& cell, const InputShapes& shapes, QuantizationKind scales,
                   const Pins& pins) {
  Random random(1);
  Case test{cell, shapes};
  if (cell.op == Op::select && shapes[2].empty()) test.shapes[2] = output_shape(shapes).value();
  if (needs_parameters(cell.op)) test.parameters = parameter_sets(cell, {}).front();
  if (has_scales(cell)) test.quantizations = draw_quantizations(cell, scales, random);
  test = pinned(test, pins);
  // Not `problem_of`, whose limit on size is the sweep's.
  const Quantizations& q = test.quantizations;
  InputList<TensorInfo> inputs;
  for (std::size_t i = 0; i < cell.inputs.size(); ++i)
    inputs.push_back({cell.inputs[i], test.shapes[i], {}, q.inputs[i]});
  return resolve(make_operation(cell, inputs, {cell.out, {}, {}, q.out}, test.parameters)).value();
}

}  // namespace

std::string benchmark_name(const std::string& backend, const Benchmark& benchmark, int threads) {
  return backend + "/" + name(benchmark.problem.cell) + "/" + benchmark.workload +
         (threads > 1 ? "/threads:" + std::to_string(threads) : "");
}

std::vector<Benchmark> benchmarks_on(const std::vector<Cell>& cells,
                                     const std::vector<std::string>& workloads, const Pins& pins) {
  std::vector<Workload> table = all_workloads();
  check_workload_names(table, workloads);
  std::erase_if(table, [&](const Workload& workload) {
    return std::none_of(workloads.begin(), workloads.end(),
                        [&](const std::string& wanted) { return workload.is_called(wanted); });
  });
  if (!pins.shapes.empty()) table = {{"", [](const Cell&) { return InputShapes(); }}};
  std::vector<Benchmark> benchmarks;
  for (const Cell& cell : cells) {
    for (const Workload& workload : table) {
      if (const std::optional<InputShapes> shapes = workload.shapes(cell)) {
        benchmarks.push_back({problem_on(cell, *shapes, workload.scales, pins),
                              std::string(workload.name), pins.data});
        transpose(benchmarks.back().problem, workload.transposed);
      }
    }
  }
  return benchmarks;
}

}  // namespace ew::bench
