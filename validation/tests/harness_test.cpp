// The harness as a library: requests go in and results come out, with no command line.
#include <gmock/gmock.h>

#include "validation/harness/evaluate.hpp"
#include "validation/harness/run.hpp"
#include "validation/harness/verify.hpp"

namespace ew {
namespace {

DataRequest add_bytes() {
  DataRequest data;
  data.op = "add";
  data.inputs = {"[200,1]", "100"};
  data.op_options.type = "u8";
  return data;
}

TEST(Harness, EvaluateReturnsTheOutput) {
  EvalRequest request;
  request.data = add_bytes();
  const Evaluation result = evaluate(request);
  EXPECT_EQ(result.tensor.shape, Shape{2});
  EXPECT_EQ(read_bits(Type::u8, result.elements.get(), 0), 44U);
  EXPECT_EQ(read_bits(Type::u8, result.elements.get(), 1), 101U);
}

TEST(Harness, VerifyReturnsTheMismatches) {
  const TensorVerdict verdict = verify({.data = add_bytes(), .got = "255,101"}).verdict;
  ASSERT_EQ(verdict.mismatches, 1);
  EXPECT_EQ(verdict.first[0].expected, 44U);
}

TEST(Harness, ARunReturnsItsResultsAndPrintsNothing) {
  RunRequest request;
  request.backends = {"reference"};
  request.ops = {"abs"};
  request.types = {"f16"};
  testing::internal::CaptureStdout();
  const RunOutcome outcome = run_sweep(request);
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "");
  EXPECT_EQ(outcome.verdict.kind, RunVerdict::conforms);
  EXPECT_GT(outcome.results.backends.at(0).counts().passed, 100);

  request.ops = {"abz"};
  EXPECT_THROW(run_sweep(request), Error);
}

}  // namespace
}  // namespace ew
