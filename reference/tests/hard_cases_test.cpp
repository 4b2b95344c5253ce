#include "reference/tests/hard_cases.hpp"

#include <gtest/gtest.h>

#include "reference/tensor.hpp"

namespace ew {
namespace {

Status run_reference(const Operation& operation, const Buffers& buffers) {
  const Result<Problem> problem = resolve(operation);
  return problem ? reference::run(*problem, buffers) : problem.status();
}

TEST(HardCases, TheReferenceGetsEachRight) {
  for (const hard_cases::Case& row : hard_cases::all()) {
    EXPECT_EQ(hard_cases::fault(row, run_reference), "") << row.kind;
  }
}

TEST(HardCases, AKernelThatDoesNothingGetsOnlyTheEmptyOneRight) {
  const auto idle = [](const Operation&, const Buffers&) { return Status(); };
  for (const hard_cases::Case& row : hard_cases::all()) {
    EXPECT_EQ(hard_cases::fault(row, idle, 2).empty(), row.kind == "empty") << row.kind;
  }
}

}  // namespace
}  // namespace ew
