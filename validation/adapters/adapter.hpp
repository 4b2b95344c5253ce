// What the adapters share. Like any plug-in, they use nothing of ewcheck but <ew/plugin.h>.
#pragma once

#include <ew/plugin.h>

#include <cstdint>
#include <exception>
#include <memory>
#include <string>
#include <vector>

namespace ew::adapter {

struct Pointers {
  const void* a = nullptr;
  const void* b = nullptr;
  void* out = nullptr;
  const void* c = nullptr;  // The condition of select.

  bool operator==(const Pointers&) const = default;
};

inline std::int32_t refuse(ew_job& job, std::int32_t code, std::string reason) {
  static std::string kept;
  kept = std::move(reason);
  job.reason = kept.c_str();
  return code;
}

inline std::int32_t decline(ew_job& job, std::string reason) {
  return refuse(job, EW_UNSUPPORTED, std::move(reason));
}

inline bool is_float(const ew_tensor& tensor) {
  return tensor.type == EW_TYPE_F32 || tensor.type == EW_TYPE_F16 || tensor.type == EW_TYPE_BF16;
}

inline bool is_quantized(const ew_tensor& tensor) {
  return tensor.type >= EW_TYPE_QASYMM8 && tensor.type <= EW_TYPE_QSYMM16;
}

inline bool changes_quantization(const ew_job& job) {
  return is_quantized(*job.a) &&
         (job.a->scale != job.out->scale || job.a->zero_point != job.out->zero_point);
}

// An axis of the output, with each tensor's stride along it.
struct Axis {
  std::int64_t extent = 1;
  std::int64_t a = 1, b = 1, out = 1, c = 1;
};

// The fewest axes that walk the job's tensors, innermost first, padded to at least two.
inline std::vector<Axis> merged_axes(const ew_job& job) {
  const ew_tensor& b = job.b == nullptr ? *job.a : *job.b;
  const ew_tensor& c = job.c == nullptr ? *job.a : *job.c;
  std::vector<Axis> axes;
  for (int i = job.out->count == 0 ? 0 : job.out->rank; i-- > 0;) {
    const Axis next{job.out->shape[i], job.a->broadcast_strides[i], b.broadcast_strides[i],
                    job.out->strides[i], c.broadcast_strides[i]};
    if (next.extent == 1) continue;
    const auto follows = [&](const Axis& inner) {
      return next.a == inner.a * inner.extent && next.b == inner.b * inner.extent &&
             next.out == inner.out * inner.extent && next.c == inner.c * inner.extent;
    };
    if (!axes.empty() && follows(axes.back())) {
      axes.back().extent *= next.extent;
    } else {
      axes.push_back(next);
    }
  }
  if (axes.empty()) axes.push_back({job.out->count});
  const std::int64_t row = axes[0].extent;
  if (axes.size() == 1) axes.push_back({1, row, row, row, row});
  return axes;
}

// Fills in the steps of `backend` from a class with the members `prepare(job)` and
// `run(job, pointers)`, which return what the steps do. An exception is a failure.
template <class State>
constexpr ew_backend with_steps_of(ew_backend backend) {
  backend.size = sizeof(ew_backend);
  backend.abi = EW_PLUGIN_ABI;
  backend.prepare = [](ew_job* job) {
    try {
      auto state = std::make_unique<State>();
      const std::int32_t code = state->prepare(*job);
      if (code == EW_OK) job->state = state.release();
      return code;
    } catch (const std::exception& error) {
      return refuse(*job, EW_FAILED, error.what());
    }
  };
  backend.run = [](ew_job* job, const void* a, const void* b, void* out) {
    try {
      return static_cast<State*>(job->state)->run(*job, {a, b, out, job->c_data});
    } catch (const std::exception& error) {
      return refuse(*job, EW_FAILED, error.what());
    }
  };
  backend.destroy = [](ew_job* job) { delete static_cast<State*>(job->state); };
  return backend;
}

}  // namespace ew::adapter
