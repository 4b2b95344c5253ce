#include "cl/launch.hpp"

#include <utility>

namespace ew::opencl {

Computation::Computation(const khronos::Context& context, const Problem& problem, Method chosen)
    : method(std::move(chosen)) {
  Arguments arguments = method.arguments(problem);
  constants = std::move(arguments.constants);
  if (arguments.table.empty()) return;
  table = khronos::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, arguments.table.size(),
                          arguments.table.data());
}

Views make_views(const Problem& problem) {
  const auto view = [&](const TensorInfo& tensor) {
    return make_view(tensor, problem.out.shape, lanes_of(problem.cell));
  };
  return {view(problem.a()), view(problem.b()), view(problem.out)};
}

Launch::Launch(Programs& programs, Computation computation, const Problem& problem, ClTuning tuning)
    : computation_(std::move(computation)),
      cell_(problem.cell),
      count_(problem.all().end),
      views_(make_views(problem)),
      built_(&programs.kernel(program_text(computation_.method, cell_, tuning.vector_bytes))),
      tuning_{std::min(tuning.work_group_size, built_->largest_group), tuning.vector_bytes} {}

khronos::Event Launch::enqueue(const khronos::CommandQueue& queue, const Placements& placements,
                               std::span<const cl_event> after) const {
  std::vector<khronos::Event> waits;
  for (cl_event event : after) waits.emplace_back(event, true);
  khronos::Event done;
  if (count_ == 0) {
    queue.enqueueMarkerWithWaitList(&waits, &done);
    return done;
  }

  const std::size_t lanes = lanes_of(cell_);
  const std::array types = {cell_.a(), cell_.b(), cell_.out};
  const std::lock_guard lock(built_->mutex);
  khronos::Kernel& kernel = built_->kernel;
  cl_uint argument = 0;
  for (const int i : exchanges_inputs(cell_.op) ? std::array{1, 0, 2} : std::array{0, 1, 2}) {
    View view = views_[i];
    view.offset = placements[i].tensor.offset;
    const bool aligned = placements[i].address % (lanes * size_of(types[i])) == 0;
    if (!aligned && view.access != Access::splat) view.access = Access::walk;
    kernel.setArg(argument++, sizeof(cl_mem),
                  static_cast<const void*>(&placements[i].tensor.buffer));
    kernel.setArg(argument++, view);
  }
  kernel.setArg(argument++, count_);
  kernel.setArg(argument++, computation_.constants.size(), computation_.constants.data());
  kernel.setArg(argument, computation_.table);

  const std::size_t group = tuning_.work_group_size;
  const std::size_t groups = (count_ - 1) / (group * lanes * (tuning_.vector_bytes / 16)) + 1;
  queue.enqueueNDRangeKernel(kernel, khronos::NullRange, groups * group, group, &waits, &done);
  return done;
}

}  // namespace ew::opencl
