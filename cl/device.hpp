// What a ClDevice holds.
#pragma once

#include "cl/tuner.hpp"

namespace ew {

struct ClDevice::State {
  State(const opencl::khronos::Context& context, const opencl::khronos::Device& device,
        const ClOptions& options);

  // Returns the problem's method, or the reason why the device cannot take it.
  Result<opencl::Method> accept(const Problem& problem) const;

  opencl::Features features;
  std::uint64_t largest_buffer;
  opencl::Programs programs;
  opencl::Tuner tuner;
};

}  // namespace ew
