#include "bench/workloads.hpp"

#include "datasets/quantizations.hpp"

namespace ew::bench {
namespace {

ShapePair shapes_of(const Cell& cell, const Workload& workload) {
  const auto element_bytes = static_cast<std::int64_t>(
      size_of(cell.a) + (is_unary(cell.op) ? 0 : size_of(cell.b)) + size_of(cell.out));
  // Rows of 256 and of 3 both divide 768, so workloads of one size have equally many elements.
  const std::int64_t multiple = workload.bytes < 256 * kKiB ? 64 : 768;
  const std::int64_t count = workload.bytes / element_bytes / multiple * multiple;
  if (workload.pattern == Workload::Pattern::same) return {{count}, {count}};
  if (workload.pattern == Workload::Pattern::scalar) return {{count}, {1}};
  const std::int64_t rows = count / workload.columns;
  return {{rows, workload.columns},
          workload.pattern == Workload::Pattern::row ? Shape{workload.columns} : Shape{rows, 1}};
}

}  // namespace

std::optional<Problem> problem_on(const Cell& cell, const Workload& workload) {
  if (is_unary(cell.op) && workload.pattern != Workload::Pattern::same) return {};
  const ShapePair shapes = shapes_of(cell, workload);
  Random random(1);
  const Quantizations q = is_quantized(cell.a)
                              ? draw_quantizations(cell, QuantizationKind::realistic, random)
                              : Quantizations{};
  Operation operation{
      cell.op, {cell.a, shapes.a, {}, q.a}, {}, {cell.out, {}, {}, q.out}, cell.overflow};
  if (!is_unary(cell.op)) operation.b = {cell.b, shapes.b, {}, q.b};
  return resolve(operation).value();
}

}  // namespace ew::bench
