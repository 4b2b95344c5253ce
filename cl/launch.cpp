#include "cl/launch.hpp"

#include <utility>

namespace ew::opencl {

PreparedMethod::PreparedMethod(const khronos::Context& context, const Problem& problem,
                               Method chosen)
    : method(std::move(chosen)), limits(limits_of(problem)) {
  Arguments arguments =
      method.arguments != nullptr ? method.arguments(*method.op, problem) : Arguments{};
  constants = std::move(arguments.constants);
  if (arguments.table.empty()) return;
  table = khronos::Buffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, arguments.table.size(),
                          arguments.table.data());
}

Views make_views(const Problem& problem) {
  const auto view = [&](const TensorInfo& tensor) {
    return make_view(tensor, problem.out.shape, lanes_of(problem.cell));
  };
  Views views{.out = view(problem.out)};
  for (const TensorInfo& input : problem.inputs) views.inputs.push_back(view(input));
  return views;
}

Launch::Launch(Programs& programs, PreparedMethod prepared, const Problem& problem, ClTuning tuning)
    : prepared_(std::move(prepared)),
      cell_(problem.cell),
      count_(problem.all().end),
      views_(make_views(problem)),
      built_(&programs.kernel(program_text(prepared_.method, cell_, tuning.vector_bytes))),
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
  const std::lock_guard lock(built_->mutex);
  khronos::Kernel& kernel = built_->kernel;
  cl_uint argument = 0;
  const auto pass_tensor = [&](View view, const Placement& placement, Type type) {
    view.offset = placement.tensor.offset;
    const bool aligned = placement.address % (lanes * size_of(type)) == 0;
    const bool moves_vectors = view.access == Access::dense || view.access == Access::rows;
    if (!aligned && moves_vectors) view.access = Access::walk;
    kernel.setArg(argument++, sizeof(cl_mem), static_cast<const void*>(&placement.tensor.buffer));
    kernel.setArg(argument++, view);
  };
  const std::size_t inputs = cell_.inputs.size();
  for (std::size_t position = 0; position < inputs; ++position) {
    const std::size_t i = prepared_.method.op->mirror_of ? inputs - 1 - position : position;
    pass_tensor(views_.inputs[i], placements.inputs[i], cell_.inputs[i]);
  }
  pass_tensor(views_.out, placements.out, cell_.out);
  kernel.setArg(argument++, count_);
  kernel.setArg(argument++, prepared_.constants.size(), prepared_.constants.data());
  kernel.setArg(argument++, prepared_.table);
  kernel.setArg(argument, prepared_.limits);

  const std::size_t group = tuning_.work_group_size;
  const std::size_t groups = (count_ - 1) / (group * lanes * (tuning_.vector_bytes / 16)) + 1;
  queue.enqueueNDRangeKernel(kernel, khronos::NullRange, groups * group, group, &waits, &done);
  return done;
}

}  // namespace ew::opencl
