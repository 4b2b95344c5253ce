// A device, and tensors on it in buffers of exactly their size.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <random>
#include <vector>

#include "cl/session.hpp"
#include "core/element.hpp"
#include "ew/cl.hpp"
#include "reference/error.hpp"
#include "reference/tensor.hpp"

namespace ew::opencl {

using Bytes = std::vector<std::uint8_t>;

class OnDevice : public testing::Test {
 protected:
  void SetUp() override {
    const Result<Session> opened = open_session("");
    if (!opened) GTEST_SKIP() << opened.status().reason();
    session = *opened;
  }

  ClDevice open(const ClOptions& options = {}) const {
    return ClDevice::open(session.context(), session.device(), options).value();
  }

  khronos::Buffer upload(Bytes bytes) const {
    return {session.context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, bytes.size(), bytes.data()};
  }

  Bytes download(const khronos::Buffer& buffer) const {
    Bytes bytes(buffer.getInfo<CL_MEM_SIZE>());
    session.queue.enqueueReadBuffer(buffer, CL_TRUE, 0, bytes.size(), bytes.data());
    return bytes;
  }

  // Runs the operator on random bits, with each tensor `skip` elements into its buffer, and
  // compares the output's whole buffer with the reference's.
  void expect_conforms(const ClOperator& configured, const Operation& operation,
                       std::size_t skip = 0) {
    const Problem problem = resolve(operation).value();
    const auto offset = [&](const TensorInfo& tensor) { return skip * size_of(tensor.type); };
    const auto noise = [&](const TensorInfo& tensor) {
      Bytes bytes(offset(tensor) + span_bytes(tensor));
      for (std::uint8_t& byte : bytes) byte = static_cast<std::uint8_t>(random());
      return bytes;
    };
    const Bytes a = noise(problem.a());
    const Bytes b = noise(problem.b());
    const Bytes c = noise(*std::prev(problem.inputs.end()));
    Bytes expected = noise(problem.out);
    const std::array buffers = {upload(a), upload(b), upload(c), upload(expected)};
    const Result<ClEvent> event = configured.run_select(
        session.queue(), {buffers[0](), offset(problem.a())}, {buffers[1](), offset(problem.b())},
        {buffers[2](), skip}, {buffers[3](), offset(problem.out)});
    ASSERT_TRUE(event) << event.status().reason();
    const Bytes got = download(buffers[3]);
    const Buffers host{{&a[offset(problem.a())], &b[offset(problem.b())], &c[skip]},
                       &expected[offset(problem.out)]};
    ASSERT_TRUE(reference::run(problem, host));
    if (is_float(problem.cell.out)) excuse(problem, host, &got[offset(problem.out)]);
    EXPECT_EQ(got, expected);
  }

  Session session;
  std::mt19937 random{1};

 private:
  // Copies into the expected output each float that differs from it only as the contract allows.
  static void excuse(const Problem& problem, const Buffers& host, const std::uint8_t* got) {
    const Type type = problem.cell.out;
    reference::for_each_position(problem, problem.all(), [&](reference::Position at) {
      const double value = read_real(type, got, at.out);
      const bool allowed =
          is_approximate(problem.cell)
              ? reference::approximation_error(problem, reference::read_operands(problem, host, at),
                                               value) <= reference::strict_ulp_bound(problem.cell)
              : reference::same_value(value, read_real(type, host.out, at.out));
      const std::size_t byte = at.out * size_of(type);
      if (allowed)
        std::memcpy(static_cast<std::uint8_t*>(host.out) + byte, got + byte, size_of(type));
    });
  }
};

}  // namespace ew::opencl
