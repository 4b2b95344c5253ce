#include <utility>

#include "cl/device.hpp"
#include "cl/placement.hpp"
#include "core/reshape.hpp"

namespace ew {

struct ClOperator::State {
  // If `prepared` is null, the problem's constants and table are made anew.
  static Result<ClOperator> create(const std::shared_ptr<ClDevice::State>& device,
                                   const Operation& operation,
                                   const opencl::PreparedMethod* prepared) {
    const Result<Problem> problem = resolve(operation);
    if (!problem) return problem.status();
    const Result<opencl::Method> method = device->accept(*problem);
    if (!method) return method.status();
    return opencl::catching([&]() -> Result<ClOperator> {
      opencl::PreparedMethod shared =
          prepared != nullptr
              ? *prepared
              : opencl::PreparedMethod(device->programs.context(), *problem, *method);
      const ClTuning tuning = device->tuner.choose(shared, *problem);
      return ClOperator(std::make_shared<State>(
          State{device, *problem, BufferRules(*problem),
                opencl::Launch(device->programs, std::move(shared), *problem, tuning)}));
    });
  }

  std::shared_ptr<ClDevice::State> device;  // It owns the built kernel.
  Problem problem;
  BufferRules rules;
  opencl::Launch launch;
};

ClOperator::ClOperator(std::shared_ptr<const State> state) : state_(std::move(state)) {}

Result<ClOperator> ClOperator::configure(const ClDevice& device, const Operation& operation) {
  return State::create(device.state_, operation, nullptr);
}

Result<ClOperator> ClOperator::reshape(const Shape& a, const Shape& b, const Strides& a_strides,
                                       const Strides& b_strides, const Strides& out_strides) const {
  return reshape_select(a, b, {}, a_strides, b_strides, {}, out_strides);
}

Result<ClOperator> ClOperator::reshape_select(const Shape& a, const Shape& b, const Shape& c,
                                              const Strides& a_strides, const Strides& b_strides,
                                              const Strides& c_strides,
                                              const Strides& out_strides) const {
  return State::create(
      state_->device,
      reshaped(state_->problem, {a, b, c}, {a_strides, b_strides, c_strides}, out_strides),
      &state_->launch.prepared());
}

Result<ClEvent> ClOperator::run(cl_command_queue queue, ClTensor a, ClTensor b, ClTensor out,
                                std::span<const cl_event> after) const {
  return run_select(queue, a, b, {}, out, after);
}

Result<ClEvent> ClOperator::run_select(cl_command_queue queue, ClTensor a, ClTensor b, ClTensor c,
                                       ClTensor out, std::span<const cl_event> after) const {
  if (queue == nullptr) return invalid("the queue is null");
  return opencl::catching([&]() -> Result<ClEvent> {
    const Result<opencl::Placements> placements =
        opencl::place(state_->device->programs.context(), state_->rules, {a, b, c}, out);
    if (!placements) return placements.status();
    const auto event = std::make_shared<opencl::khronos::Event>(
        state_->launch.enqueue(opencl::khronos::CommandQueue(queue, true), *placements, after));
    return ClEvent(event, event->get());
  });
}

const TensorInfo& ClOperator::output() const { return state_->problem.out; }

std::string ClOperator::kernel_name() const {
  return std::string(state_->launch.prepared().method.name);
}

ClTuning ClOperator::tuning() const { return state_->launch.tuning(); }

}  // namespace ew
