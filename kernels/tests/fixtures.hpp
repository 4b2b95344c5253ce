// Running an operator beside the reference.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <vector>

#include "core/element.hpp"
#include "ew/operator.hpp"
#include "kernels/configured_kernel.hpp"
#include "reference/error.hpp"
#include "reference/tensor.hpp"

namespace ew::testing {

// Every instruction set of this CPU, with its extensions and, if it has any, without.
inline std::vector<CpuOptions> every_target() {
  std::vector<CpuOptions> targets;
  for (const Isa isa : {Isa::neon, Isa::sve, Isa::sve2, Isa::avx2, Isa::avx512}) {
    const Result<IsaInfo> info = probe(isa);
    if (!info) continue;
    targets.push_back({.isa = isa});
    if (!info->extensions.empty()) targets.push_back({.isa = isa, .extensions = false});
  }
  return targets;
}

// The fixture of the tests that are skipped on a CPU with no vector back end.
class Kernels : public ::testing::Test {
 protected:
  void SetUp() override {
    if (const Result<IsaInfo> best = probe(); !best) GTEST_SKIP() << best.status().reason();
  }
};

// The cells that the kernels must have. A later op may be declined until its kernels are written.
inline bool is_required(const Cell& cell) { return cell.op <= Op::hard_swish; }

inline bool is_implemented(const Cell& cell) {
  return cpu::has_kernel(*cpu::usable_isa({}).value()->targets.front().target, cell);
}

using Memory = std::vector<std::uint32_t>;

inline Memory random_memory(const TensorInfo& tensor, std::mt19937& random) {
  Memory memory(static_cast<std::size_t>(span_bytes(tensor) + 3) / 4);
  for (std::uint32_t& word : memory) word = static_cast<std::uint32_t>(random());
  return memory;
}

// Runs a cell whose results are defined bit for bit on every target, and compares the output with
// the reference's. Bytes outside the range must stay as they were.
inline ::testing::AssertionResult equals_reference(const Operation& operation, const Memory& a,
                                                   const Memory& b, std::optional<Range> range = {},
                                                   int threads = 1, const void* c = nullptr) {
  const Problem problem = resolve(operation).value();
  const Memory blank(static_cast<std::size_t>(span_bytes(problem.out) + 3) / 4, 0xA5A5A5A5);
  Memory expected = blank;
  reference::run(problem, {{a.data(), b.data(), c}, expected.data()}, range.value_or(problem.all()))
      .check();
  for (CpuOptions options : every_target()) {
    options.threads = threads;
    options.grain = 1;
    const Operator op = Operator::configure(operation, options).value();
    Memory got = blank;
    (range ? op.run_select(a.data(), b.data(), c, got.data(), *range)
           : op.run_select(a.data(), b.data(), c, got.data()))
        .check();
    if (got == expected) continue;
    const auto word = std::mismatch(got.begin(), got.end(), expected.begin());
    return ::testing::AssertionFailure()
           << name(problem.cell) << " on " << op.kernel_name() << ", "
           << to_string(problem.a().shape) << " with " << to_string(problem.b().shape) << ": word "
           << word.first - got.begin() << " is " << *word.first << ", not " << *word.second;
  }
  return ::testing::AssertionSuccess();
}

}  // namespace ew::testing
