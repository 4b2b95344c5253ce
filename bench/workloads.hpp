// The shapes on which cells are timed.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "core/problem.hpp"

namespace ew::bench {

struct Workload {
  enum class Pattern { same, scalar, row, column };

  std::string_view name;
  std::int64_t bytes;  // About this much over all tensors, were none broadcast.
  Pattern pattern = Pattern::same;
  std::int64_t columns = 0;  // For `row` and `column`.
};

inline constexpr std::int64_t kKiB = 1024;

inline constexpr auto kWorkloads = std::to_array<Workload>({
    {"l1", 16 * kKiB},
    {"l2", 256 * kKiB},
    {"dram", 384 * kKiB* kKiB},
    {"scalar", 256 * kKiB, Workload::Pattern::scalar},
    {"row", 256 * kKiB, Workload::Pattern::row, 256},
    {"column", 256 * kKiB, Workload::Pattern::column, 256},
    {"rgb", 256 * kKiB, Workload::Pattern::row, 3},
});

// Contiguous, with realistic quantization that depends on the cell's types and op alone. A unary
// cell has no problem on a workload that broadcasts.
std::optional<Problem> problem_on(const Cell& cell, const Workload& workload);

}  // namespace ew::bench
