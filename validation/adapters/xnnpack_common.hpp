// What the adapters for XNNPACK's two interfaces share.
#pragma once

#include <xnnpack.h>

#include <map>

#include "validation/adapters/adapter.hpp"

namespace ew::adapter {

using Operator = std::unique_ptr<xnn_operator, decltype(&xnn_delete_operator)>;

// Jobs share one pool, as a network's operators do.
inline pthreadpool_t pool_of(std::int64_t threads) {
  static std::map<std::int64_t, pthreadpool_t> pools = {{1, nullptr}};
  const auto [entry, is_new] = pools.try_emplace(threads);
  if (is_new) entry->second = pthreadpool_create(static_cast<std::size_t>(threads));
  return entry->second;
}

inline std::int32_t outcome(ew_job& job, xnn_status status) {
  switch (status) {
    case xnn_status_success: return EW_OK;
    case xnn_status_unsupported_hardware: return decline(job, "XNNPACK has no kernel for this CPU");
    case xnn_status_unsupported_parameter:
      return decline(job, "the scales are outside XNNPACK's range");
    default: return refuse(job, EW_FAILED, "XNNPACK returned status " + std::to_string(status));
  }
}

struct Geometry {
  std::vector<std::size_t> a, b;  // For the operators that broadcast.
  // For the others, which take rows of channels.
  std::size_t rows = 0, channels = 0, input_stride = 0, output_stride = 0;
};

inline bool is_dense(const ew_tensor& tensor) {
  std::int64_t stride = 1;
  for (int i = tensor.rank; i-- > 0; stride *= tensor.shape[i]) {
    if (tensor.shape[i] > 1 && tensor.strides[i] != stride) return false;
  }
  return true;
}

// Returns why an operator that broadcasts cannot take the job's tensors, or null.
inline const char* why_not_broadcast(const ew_job& job) {
  if (job.out->rank > XNN_MAX_TENSOR_DIMS) return "XNNPACK's ranks end at 6";
  if (is_dense(*job.a) && is_dense(*job.b) && is_dense(*job.out)) return nullptr;
  return "XNNPACK's binary operators take contiguous tensors only";
}

inline Geometry broadcast_geometry(const ew_job& job) {
  return {{job.a->shape, job.a->shape + job.a->rank}, {job.b->shape, job.b->shape + job.b->rank}};
}

// Returns why an operator on rows cannot take the job's tensors, or null.
inline const char* why_not_rows(const ew_job& job) {
  if (job.out->count == 0) return "XNNPACK's rows cannot be empty";
  const std::vector<Axis> axes = merged_axes(job);
  const Axis &row = axes[0], &rows = axes[1];
  if (axes.size() == 2 && row.a == 1 && row.out == 1 && rows.a >= row.extent) return nullptr;
  return "XNNPACK takes evenly spaced, contiguous rows here";
}

inline Geometry row_geometry(const ew_job& job) {
  const std::vector<Axis> axes = merged_axes(job);
  const Axis &row = axes[0], &rows = axes[1];
  const auto size = [](std::int64_t number) { return static_cast<std::size_t>(number); };
  return {{}, {}, size(rows.extent), size(row.extent), size(rows.a), size(rows.out)};
}

// `takes` has the flags that only one of the two interfaces earns.
template <class Job>
ew_backend xnnpack_backend(std::uint32_t takes) {
  ew_backend backend = with_steps_of<Job>({
      .name = "xnnpack",
      .open = [](const ew_backend*) -> const char* {
        return xnn_initialize(nullptr) == xnn_status_success ? nullptr : "xnn_initialize failed";
      },
      .version = EW_LIBRARY_VERSION,
      // It has no choice of mode and documents none, so it is held to the default.
      .rounding = EW_ROUNDING_HALF_EVEN,
      .overread_bytes = XNN_EXTRA_BYTES,
  });
  backend.takes = takes | EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_IN_PLACE |
                  EW_TAKES_THREADS | EW_TAKES_ALL_CELLS;
#if defined(__x86_64__)
  backend.vector_bytes = __builtin_cpu_supports("avx512f") ? 64
                         : __builtin_cpu_supports("avx")   ? 32
                                                           : 16;
#endif
  return backend;
}

}  // namespace ew::adapter
