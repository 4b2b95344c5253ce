#include "cl/programs.hpp"

namespace ew::opencl {

BuiltKernel& Programs::kernel(const ProgramText& text) {
  std::unique_lock all(mutex_);
  BuiltKernel& built = kernels_[text];
  all.unlock();

  const std::lock_guard one(built.mutex);
  if (built.largest_group == 0) {
    const khronos::Program program(context_, text.source);
    program.build(device_, text.options.c_str());
    built.kernel = khronos::Kernel(program, "elementwise");
    built.largest_group =
        std::min(built.kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_),
                 device_.getInfo<CL_DEVICE_MAX_WORK_ITEM_SIZES>()[0]);
  }
  return built;
}

}  // namespace ew::opencl
