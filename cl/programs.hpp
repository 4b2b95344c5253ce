// The programs that have been built for one device.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "cl/khronos.hpp"
#include "cl/method.hpp"

namespace ew::opencl {

struct BuiltKernel {
  std::mutex mutex;  // OpenCL keeps arguments in the kernel, so hold this until it is enqueued.
  khronos::Kernel kernel;
  std::size_t largest_group = 0;
};

// Like the Khronos bindings, this class throws.
class Programs {
 public:
  Programs(khronos::Context context, khronos::Device device)
      : context_(std::move(context)), device_(std::move(device)) {}

  const khronos::Context& context() const { return context_; }
  const khronos::Device& device() const { return device_; }

  // Builds the program unless that has been done. Other programs may be built meanwhile.
  BuiltKernel& kernel(const ProgramText& text);

 private:
  khronos::Context context_;
  khronos::Device device_;
  std::mutex mutex_;
  std::map<ProgramText, BuiltKernel> kernels_;
};

}  // namespace ew::opencl
