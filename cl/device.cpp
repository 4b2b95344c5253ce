#include "cl/device.hpp"

#include "core/shapes.hpp"

namespace ew {
namespace opencl {
namespace {

bool has_extension(const khronos::Device& device, const std::string& extension) {
  return (device.getInfo<CL_DEVICE_EXTENSIONS>() + " ").find(extension + " ") != std::string::npos;
}

bool has_full_profile(const khronos::Device& device) {
  return device.getInfo<CL_DEVICE_PROFILE>() == "FULL_PROFILE";
}

Features features_of(const khronos::Device& device, const ClOptions& options) {
  const cl_device_fp_config f32 = device.getInfo<CL_DEVICE_SINGLE_FP_CONFIG>();
  return {.fp64 = options.fp64 && has_extension(device, "cl_khr_fp64"),
          .subnormals = (f32 & CL_FP_DENORM) != 0,
          .exact_divide = (f32 & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
          .fast_fma = (f32 & CL_FP_FMA) != 0,
          .ieee_f32 = (f32 & CL_FP_ROUND_TO_NEAREST) != 0 && (f32 & CL_FP_INF_NAN) != 0,
          .f16_subnormals = has_full_profile(device) ||
                            (has_extension(device, "cl_khr_fp16") &&
                             (device.getInfo<CL_DEVICE_HALF_FP_CONFIG>() & CL_FP_DENORM) != 0),
          .allow_flushing = options.allow_flushing,
          .allow_inexact_divide = options.allow_inexact_divide};
}

// Returns something that every kernel assumes and that the device lacks, or null.
const char* missing_basics(const khronos::Device& device) {
  // The text is "OpenCL C MAJOR.MINOR ...".
  if (device.getInfo<CL_DEVICE_OPENCL_C_VERSION>() < "OpenCL C 1.2") return "OpenCL C 1.2";
  if (device.getInfo<CL_DEVICE_COMPILER_AVAILABLE>() == CL_FALSE) return "a compiler";
  if (device.getInfo<CL_DEVICE_ENDIAN_LITTLE>() == CL_FALSE) return "little-endian byte order";
  // The full profile guarantees the rest, and the embedded profile does not.
  if (!has_full_profile(device) && !has_extension(device, "cles_khr_int64"))
    return "64-bit integers";
  if (device.getInfo<CL_DEVICE_MAX_PARAMETER_SIZE>() < 1024) return "room for 1 KiB of arguments";
  return nullptr;
}

Status check_tuning(ClTuning tuning) {
  if (tuning.work_group_size == 0) return invalid("the work-group size is 0");
  const std::size_t bytes = tuning.vector_bytes;
  if (bytes == 16 || bytes == 32 || bytes == 64) return {};
  return invalid("a vector has 16, 32 or 64 bytes, not " + std::to_string(bytes));
}

}  // namespace
}  // namespace opencl

ClDevice::State::State(const opencl::khronos::Context& context,
                       const opencl::khronos::Device& device, const ClOptions& options)
    : features(opencl::features_of(device, options)),
      largest_buffer(device.getInfo<CL_DEVICE_MAX_MEM_ALLOC_SIZE>()),
      programs(context, device),
      tuner(programs, options) {}

Result<opencl::Method> ClDevice::State::accept(const Problem& problem) const {
  auto bytes = static_cast<std::uint64_t>(span_bytes(problem.out));
  for (const TensorInfo& input : problem.inputs) {
    bytes = std::max(bytes, static_cast<std::uint64_t>(span_bytes(input)));
  }
  if (bytes > largest_buffer) {
    return Status(Code::unsupported, "a tensor spans " + std::to_string(bytes) +
                                         " bytes, but the device's largest buffer has " +
                                         std::to_string(largest_buffer));
  }
  return opencl::choose_method(problem, features);
}

ClDevice::ClDevice(std::shared_ptr<State> state) : state_(std::move(state)) {}

Result<ClDevice> ClDevice::open(cl_context context, cl_device_id device, const ClOptions& options) {
  if (context == nullptr || device == nullptr) return invalid("the context or the device is null");
  if (Status status = opencl::check_tuning(options.tuning.value_or(ClTuning{})); !status)
    return status;
  if (Status status = opencl::load_library(); !status) return status;
  return opencl::catching([&]() -> Result<ClDevice> {
    const opencl::khronos::Device handle(device, true);
    if (const char* missing = opencl::missing_basics(handle)) {
      return Status(Code::unavailable, handle.getInfo<CL_DEVICE_NAME>() + " lacks " + missing);
    }
    return ClDevice(
        std::make_shared<State>(opencl::khronos::Context(context, true), handle, options));
  });
}

std::string ClDevice::features() const {
  const opencl::Features& has = state_->features;
  std::string text = std::string(has.fp64 ? " fp64" : "") + (has.subnormals ? " subnormals" : "") +
                     (has.exact_divide ? " exact-divide" : "");
  return text.erase(0, 1);
}

Result<std::string> ClDevice::kernel_name(const Operation& operation) const {
  const Result<Problem> problem = resolve(operation);
  if (!problem) return problem.status();
  const Result<opencl::Method> method = state_->accept(*problem);
  if (!method) return method.status();
  return std::string(method->name);
}

}  // namespace ew
