// The library as a caller with their own queue and buffers sees it.
#include <gmock/gmock.h>

#include <numeric>
#include <thread>

#include "cl/programs.hpp"
#include "cl/tests/fixture.hpp"

namespace ew::opencl {
namespace {

using testing::HasSubstr;

Operation add_bytes(const Shape& a, const Shape& b) {
  return {Op::add, {Type::u8, a}, TensorInfo{Type::u8, b}};
}

class Library : public OnDevice {
 protected:
  ClOperator add(std::int64_t count) {
    if (!device_) device_ = open();
    return ClOperator::configure(*device_, add_bytes({count}, {count})).value();
  }

  std::string refusal(std::int64_t count, ClTensor a, ClTensor b, ClTensor out) {
    const Status status = add(count).run(session.queue(), a, b, out).status();
    session.queue.finish();
    return status.reason();
  }

 private:
  std::optional<ClDevice> device_;
};

TEST_F(Library, ReturnsAtOnceAndWaitsForTheCallersEvents) {
  const khronos::Buffer buffer = upload(Bytes(40, 3));
  khronos::UserEvent gate(session.context);
  const ClEvent done =
      add(40).run(session.queue(), {buffer()}, {buffer()}, {buffer()}, {&gate(), 1}).value();
  EXPECT_GT(khronos::Event(done.get(), true).getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(),
            CL_RUNNING);
  gate.setStatus(CL_COMPLETE);
  EXPECT_EQ(download(buffer), Bytes(40, 6));
}

TEST_F(Library, AnEmptyTensorNeedsNoBufferAndStillGivesAnEvent) {
  const khronos::Event done(add(0).run(session.queue(), {}, {}, {}).value().get(), true);
  done.wait();
  EXPECT_EQ(done.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_COMPLETE);
}

TEST_F(Library, RefusesBadBuffers) {
  const khronos::Buffer in = upload(Bytes(32));
  const khronos::Buffer out = upload(Bytes(32));
  const khronos::Buffer fixed(session.context, CL_MEM_READ_ONLY, 32);
  const khronos::Buffer foreign(khronos::Context(session.device), CL_MEM_READ_WRITE, 32);
  EXPECT_EQ(refusal(32, {in()}, {}, {out()}), "input b: the buffer is null");
  EXPECT_EQ(refusal(32, {in(), 1}, {in()}, {out()}),
            "input a: 32 bytes at offset 1 pass the end of a buffer of 32");
  EXPECT_THAT(refusal(1, {in(), SIZE_MAX}, {in()}, {out()}), HasSubstr("pass the end"));
  EXPECT_EQ(refusal(32, {in()}, {in()}, {fixed()}), "output: the buffer is read-only");
  EXPECT_THAT(refusal(32, {foreign()}, {in()}, {out()}), HasSubstr("another context"));
  EXPECT_THAT(refusal(16, {in()}, {out(), 15}, {out()}), HasSubstr("overlaps input b"));
  EXPECT_EQ(refusal(16, {in()}, {out(), 16}, {out()}), "");
}

TEST_F(Library, SeesOverlapThroughSubBuffers) {
  khronos::Buffer whole = upload(Bytes(8192));
  const cl_buffer_region region{4096, 4096};
  const khronos::Buffer half =
      whole.createSubBuffer(CL_MEM_READ_WRITE, CL_BUFFER_CREATE_TYPE_REGION, &region);
  EXPECT_THAT(refusal(16, {whole(), 4090}, {whole()}, {half()}), HasSubstr("overlaps input a"));
}

TEST_F(Library, TakesBuffersOverMisalignedHostMemory) {
  Bytes host(65, 2);
  const khronos::Buffer buffer(session.context, CL_MEM_USE_HOST_PTR, host.size() - 1, &host[1]);
  EXPECT_EQ(refusal(64, {buffer()}, {buffer()}, {buffer()}), "");
  EXPECT_EQ(download(buffer), Bytes(64, 4));
}

TEST_F(Library, DeclinesATensorPastTheLargestBuffer) {
  const Status status = ClOperator::configure(open(), add_bytes({1LL << 50}, {1})).status();
  EXPECT_EQ(status.code(), Code::unsupported);
  EXPECT_THAT(status.reason(),
              HasSubstr("1125899906842624 bytes, but the device's largest buffer"));
}

TEST_F(Library, Reshapes) {
  const ClOperator reshaped = add(1).reshape({7, 1}, {48}).value();
  EXPECT_EQ(reshaped.output().shape, (Shape{7, 48}));
  expect_conforms(reshaped, add_bytes({7, 1}, {48}));
}

// Needs a buffer of 4 GiB: run it with --gtest_also_run_disabled_tests.
TEST_F(Library, DISABLED_IndexesPast32Bits) {
  constexpr std::size_t kRows = 131073;
  Bytes column(kRows);
  for (std::size_t i = 0; i < kRows; ++i) column[i] = i % 251;
  for (const std::size_t width : {32769, 32784}) {  // Walked, and in whole vectors.
    Bytes row(width);
    std::iota(row.begin(), row.end(), 0);
    const Operation operation = add_bytes({kRows, 1}, {static_cast<std::int64_t>(width)});
    const khronos::Buffer out(session.context, CL_MEM_WRITE_ONLY, kRows * width);
    ASSERT_TRUE(ClOperator::configure(open(), operation)
                    .value()
                    .run(session.queue(), {upload(column)()}, {upload(row)()}, {out()}));
    for (const std::size_t i : {std::size_t{0}, kRows / 2, kRows - 2, kRows - 1}) {
      Bytes got(width);
      session.queue.enqueueReadBuffer(out, CL_TRUE, i * width, width, got.data());
      std::iota(row.begin(), row.end(), column[i]);
      EXPECT_TRUE(got == row) << "row " << i << " of width " << width;
    }
  }
}

TEST_F(Library, ThreadsShareAnOperator) {
  const ClOperator shared = add(20);
  const auto double_five_times = [&](std::uint8_t start) {
    const khronos::Buffer buffer = upload(Bytes(20, start));
    for (int i = 0; i < 5; ++i) {
      EXPECT_TRUE(shared.run(session.queue(), {buffer()}, {buffer()}, {buffer()}));
    }
    EXPECT_EQ(download(buffer), Bytes(20, start * 32));
  };
  const std::jthread other(double_five_times, 1);
  double_five_times(3);
}

TEST_F(Library, TunesOnceForEachKey) {
  const ClDevice device = open({.tune = true});
  const Operation operation = add_bytes({9, 64}, {64});
  const ClOperator tuned = ClOperator::configure(device, operation).value();
  expect_conforms(tuned, operation);
  EXPECT_EQ(tuned.reshape({500, 16}, {16})->tuning(), tuned.tuning());
}

TEST_F(Library, RefusesABadTuning) {
  EXPECT_EQ(ClDevice::open(session.context(), session.device(), {.tuning = ClTuning{64, 24}})
                .status()
                .reason(),
            "a vector has 16, 32 or 64 bytes, not 24");
}

TEST_F(Library, BuildsAProgramOnceAndShowsTheLogOfOneThatFails) {
  Programs programs(session.context, session.device);
  const ProgramText good{"kernel void elementwise() {}", ""};
  cl_kernel first = programs.kernel(good).kernel();
  EXPECT_EQ(programs.kernel(good).kernel(), first);
  const Status status = catching([&] {
    programs.kernel({"kernel void elementwise() { no_such_name; }", ""});
    return Status();
  });
  EXPECT_THAT(status.reason(), testing::ContainsRegex("did not build.*no_such_name"));
}

}  // namespace
}  // namespace ew::opencl
