// Kernels whose arithmetic is right, but which misuse memory or the process.
#include <gmock/gmock.h>
#include <unistd.h>

#include <cfenv>
#include <csignal>
#include <cstring>

#include "core/element.hpp"
#include "validation/tests/test_backend.hpp"

namespace ew {
namespace {

volatile char& byte_of(const void* tensor, std::int64_t offset) {
  return static_cast<char*>(const_cast<void*>(tensor))[offset];
}

void touch(const volatile char& byte) { [[maybe_unused]] const char value = byte; }

bool has_tail(const Call& call) { return call.problem.all().end % 4 == 3; }

Status read_past_the_end(const Call& call) {
  if (has_tail(call)) touch(byte_of(call.buffers.b, span_bytes(call.problem.b)));
  return call.run_reference();
}

Status read_before_the_start(const Call& call) {
  if (has_tail(call)) touch(byte_of(call.buffers.a, -1));
  return call.run_reference();
}

Status write_when_empty(const Call& call) {
  if (call.problem.all().end == 0) byte_of(call.buffers.out, 0) = 0;
  return call.run_reference();
}

// It puts back what it found, so only the guard page can tell.
Status blend_past_the_end(const Call& call) {
  volatile char& beyond = byte_of(call.buffers.out, span_bytes(call.problem.out));
  const char found = beyond;
  beyond = found;
  return call.run_reference();
}

Status write_into_padding(const Call& call) {
  const TensorInfo& out = call.problem.out;
  if (out.shape.size() == 2 && out.shape[0] > 1 && out.shape[1] > 0 && out.strides[1] == 1 &&
      out.strides[0] > out.shape[1]) {
    byte_of(call.buffers.out, 4 * out.shape[1]) = 0;
  }
  return call.run_reference();
}

Status ignore_the_range(const Call& call) { return reference::run(call.problem, call.buffers); }

Status use_an_input_as_scratch(const Call& call) {
  Status status = call.run_reference();
  if (has_tail(call) && call.buffers.a != call.buffers.out) byte_of(call.buffers.a, 0) = 1;
  return status;
}

Status assume_a_zeroed_output(const Call& call) {
  reference::for_each_position(call.problem, call.range, [&](const reference::Position& at) {
    const bool less = read_as<float>(call.buffers.a, at.a) < read_as<float>(call.buffers.b, at.b);
    if (less) write_as<std::uint8_t>(call.buffers.out, at.out, 255);
  });
  return {};
}

Status lose_the_remainder_of_a_split(const Call& call) {
  const Range range = call.range;
  const std::int64_t rest = (range.end - range.begin) % call.threading.threads;
  return reference::run(call.problem, call.buffers, {range.begin, range.end - rest});
}

Status keep_a_stale_size(const Call& call) {
  const std::int64_t end =
      call.reshaped ? std::min<std::int64_t>(call.range.end, 15) : call.range.end;
  return reference::run(call.problem, call.buffers, {std::min(call.range.begin, end), end});
}

// A tail that steps back over elements already done, which is harmless unless they were inputs.
Status overlap_the_last_vector(const Call& call) {
  const Range range = call.range;
  call.run_reference().check();
  return reference::run(call.problem, call.buffers,
                        {std::max(range.begin, range.end - 4), range.end});
}

Status change_the_rounding_mode(const Call& call) {
  Status status = call.run_reference();
  std::fesetround(FE_UPWARD);
  return status;
}

Status trap_on_division(const Call& call) {
  reference::for_each_position(call.problem, call.range, [&](const reference::Position& at) {
    if (read_as<std::int32_t>(call.buffers.a, at.a) == INT32_MIN &&
        read_as<std::int32_t>(call.buffers.b, at.b) == -1) {
      std::raise(SIGFPE);
    }
  });
  return call.run_reference();
}

Status refuse_high_ranks(const Call& call) {
  return call.problem.out.shape.size() > 6 ? invalid("too many axes") : call.run_reference();
}

Status throw_on_scalars(const Call& call) {
  if (call.problem.out.shape.empty()) throw std::out_of_range("no last axis");
  return call.run_reference();
}

struct ConductFault {
  Status (*kernel)(const Call&);
  const char* cell;
  const char* cause;
  const char* detail;
};

const ConductFault kConductFaults[] = {
    {read_past_the_end, "add/f32", "read_outside", "read byte 1 past the end of"},
    {read_before_the_start, "less/f32", "read_outside", "read byte 1 before the start of input a"},
    {write_when_empty, "mul/f32", "write_outside", "wrote to byte 1 past the end of the output"},
    {blend_past_the_end, "abs/f32", "write_outside", "wrote to byte 1 past the end of the output"},
    {write_into_padding, "add/f32", "write_outside", "padding"},
    {ignore_the_range, "add/f32", "write_outside", "not in the range"},
    {use_an_input_as_scratch, "add/f32", "input_changed", "offset 0 of input a"},
    {assume_a_zeroed_output, "less/f32", "unwritten", "not written"},
    {lose_the_remainder_of_a_split, "less/s16", "unwritten", "not written"},
    {keep_a_stale_size, "less/s16", "unwritten", "not written"},
    {overlap_the_last_vector, "sub/u8", "wrong_value", "differ"},
    {change_the_rounding_mode, "add/f32", "fp_mode", "control bits"},
    {trap_on_division, "div/s32", "crash", "signal 8"},
    {refuse_high_ranks, "add/f32", "error", "too many axes"},
    {throw_on_scalars, "add/f32", "error", "no last axis"},
};

TEST(Smoke, FindsEachFaultOfConduct) {
  for (const ConductFault& fault : kConductFaults) {
    SCOPED_TRACE(fault.detail);
    const BackendResult result = run_smoke(fault.kernel, {parse_cell(fault.cell).value()});
    EXPECT_THAT(causes_of(result), testing::ElementsAre(fault.cause));
    if (result.findings.empty()) continue;
    EXPECT_THAT(result.findings[0].detail, testing::HasSubstr(fault.detail));
    EXPECT_EQ(result.findings[0].cases, result.counts().failed);
  }
}

// Breaks on the one case of a unary cell that has rank 8.
BackendResult break_once(void (*act)(), double timeout = kDefaultTimeout) {
  const auto kernel = [act](const Call& call) {
    if (call.problem.out.shape.size() == kMaxRank) act();
    return call.run_reference();
  };
  return run_smoke(kernel, {parse_cell("neg/s8").value()}, {.timeout = timeout});
}

TEST(Sweep, GoesOnAfterACrashAnExitOrAHang) {
  const std::tuple<BackendResult, const char*, const char*> outcomes[] = {
      {break_once([] { std::raise(SIGSEGV); }), "crash", "signal 11"},
      {break_once([] { _exit(0); }), "crash", "exited with status 0"},
      {break_once([] { pause(); }, 1), "hang", "no result in 1 s"}};
  for (const auto& [result, cause, detail] : outcomes) {
    ASSERT_THAT(causes_of(result), testing::ElementsAre(cause));
    EXPECT_THAT(result.findings[0].detail, testing::HasSubstr(detail));
    EXPECT_EQ(parse_case(result.findings[0].case_id)->shapes.a.size(), kMaxRank);
    EXPECT_EQ(result.counts().passed, result.counts().total() - 1);
  }
}

TEST(Sweep, SkipsTheRestOfACellThatKeepsCrashing) {
  const auto kernel = [](const Call& call) {
    if (call.problem.cell.op == Op::add) std::abort();
    return call.run_reference();
  };
  const BackendResult result = run_smoke(kernel, {*parse_cell("add/u8"), *parse_cell("sub/u8")});
  const Counts& broken = result.cells.at(0).counts;
  EXPECT_EQ(broken.failed, 4);
  EXPECT_EQ(broken.skipped, broken.total() - 4);
  EXPECT_GT(broken.skipped, 100);
  EXPECT_EQ(result.cells.at(1).counts.passed, result.cells.at(1).counts.total());
}

TEST(Sweep, CountsUnsupportedCasesApart) {
  const auto kernel = [](const Call& call) {
    return call.problem.out.shape.size() == 1 ? call.run_reference()
                                              : Status(Code::unsupported, "vectors only");
  };
  const BackendResult result = run_smoke(kernel, {*parse_cell("add/f32")});
  EXPECT_THAT(causes_of(result), testing::IsEmpty());
  EXPECT_GT(result.counts().unsupported, 100);
  EXPECT_GT(result.counts().passed, 20);
  EXPECT_EQ(result.cells.at(0).declined, "vectors only");
}

}  // namespace
}  // namespace ew
