// Eigen's arrays, mapped over the tensors. It is compiled once for each set of vector flags.
#include <algorithm>
#include <array>
#include <utility>

#include "validation/adapters/eigen_cells.hpp"

namespace ew::adapter {
namespace {

constexpr std::int64_t kDefaultGrain = 1 << 15;

// Whether the span of `tensor` has an element that, as a divisor, could trap.
template <class T>
bool has_undefined_divisor(const ew_tensor& tensor, const void* data) {
  std::int64_t span = 1;
  for (int i = 0; i < tensor.rank; ++i) span += (tensor.shape[i] - 1) * tensor.strides[i];
  const auto minus_one =
      static_cast<T>(tensor.type == EW_TYPE_S32 || tensor.type == EW_TYPE_S64 ? -1 : 0);
  T found = 0;
  for (const T *at = static_cast<const T*>(data), *end = at + span; at != end; ++at) {
    found |= static_cast<T>(*at == 0) | static_cast<T>(*at == minus_one);
  }
  return found != 0;
}

using Scan = bool (*)(const ew_tensor&, const void*);

// It is null unless the job divides integers.
Scan scan_for(const ew_job& job) {
  if (job.op != EW_OP_DIV || is_float(*job.a)) return nullptr;
  switch (job.b->element_bytes) {
    case 1: return has_undefined_divisor<std::uint8_t>;
    case 2: return has_undefined_divisor<std::uint16_t>;
    case 4: return has_undefined_divisor<std::uint32_t>;
    default: return has_undefined_divisor<std::uint64_t>;
  }
}

class EigenJob {
 public:
  std::int32_t prepare(ew_job& job) {
    if (is_quantized(*job.a) || is_quantized(*job.out)) {
      return decline(job, "Eigen has no quantized types");
    }
    // Eigen itself defines a > b as b < a.
    swapped_ = job.op == EW_OP_GREATER || job.op == EW_OP_GREATER_EQUAL;
    kernel_ = find_kernel(job, swapped_ ? job.op - EW_OP_GREATER + EW_OP_LESS : job.op);
    if (kernel_ == nullptr) {
      return decline(job, job.op == EW_OP_CAST ? "the adapter's casts have f32 or s32 on a side"
                                               : "Eigen has no such function for this type");
    }
    if (clamps_afterwards(job)) clamp_ = uniform_kernel(EW_OP_CLAMP, job.out->type);
    if (job.overflow != EW_OVERFLOW_WRAP) return decline(job, "Eigen does not saturate");
    axes_ = merged_axes(job);
    const Axis& row = axes_[0];
    const std::int64_t widest = std::max(row.a, row.b);
    if (row.out != 1 || widest > 1 || (job.c == nullptr ? widest : row.c) != 1) {
      return decline(job, "Eigen has vector code for contiguous rows only");
    }
    for (Axis& axis : axes_) {
      if (swapped_) std::swap(axis.a, axis.b);
    }
    bytes_ = {0, job.a->element_bytes, job.b == nullptr ? 0 : job.b->element_bytes,
              job.out->element_bytes, job.c == nullptr ? 0 : job.c->element_bytes};
    scan_ = scan_for(job);
    const std::int64_t worthwhile = job.out->count / (job.grain > 0 ? job.grain : kDefaultGrain);
    parts_ = static_cast<int>(std::clamp<std::int64_t>(worthwhile, 1, job.threads));
    job_ = &job;
    job.kernel = EW_EIGEN_BUILD;
    return EW_OK;
  }

  std::int32_t run(ew_job& job, Pointers at) const {
    if (job.out->count == 0) return EW_OK;
    if (scan_ != nullptr && scan_(*job.b, at.b)) {
      return decline(job, "C++ leaves integer division by 0, and of INT_MIN by -1, undefined");
    }
    if (swapped_) std::swap(at.a, at.b);
    if (parts_ > 1) {
      run_parts(at);
    } else {
      walk(axes_, axes_.size() - 1, at);
    }
    return EW_OK;
  }

 private:
  Pointers advanced(const Pointers& at, const Axis& axis, std::int64_t steps) const {
    return {static_cast<const char*>(at.a) + steps * axis.a * bytes_.a,
            static_cast<const char*>(at.b) + steps * axis.b * bytes_.b,
            static_cast<char*>(at.out) + steps * axis.out * bytes_.out,
            static_cast<const char*>(at.c) + steps * axis.c * bytes_.c};
  }

  void run_block(const Pointers& at, const Axis& row, const Axis& rows) const {
    kernel_({*job_, at, row, rows});
    if (clamp_ == nullptr) return;
    clamp_({*job_,
            {.a = at.out, .out = at.out},
            {row.extent},
            {.extent = rows.extent, .a = rows.out, .out = rows.out}});
  }

  template <class Axes>
  void walk(const Axes& axes, std::size_t outer, const Pointers& at) const {
    if (outer == 1) return run_block(at, axes[0], axes[1]);
    for (std::int64_t i = 0; i < axes[outer].extent; ++i) {
      walk(axes, outer - 1, advanced(at, axes[outer], i));
    }
  }

  // Eigen's arrays have no threads of their own, so OpenMP divides the outermost axis.
  void run_parts(const Pointers& at) const {
    const std::size_t outer = axes_.size() - 1;
    const std::size_t divided = axes_[outer].extent > 1 ? outer : 0;
    const Axis& whole = axes_[divided];
#pragma omp parallel for num_threads(parts_)
    for (int part = 0; part < parts_; ++part) {
      std::array<Axis, 8> axes;
      std::copy(axes_.begin(), axes_.end(), axes.begin());
      const std::int64_t begin = whole.extent * part / parts_;
      axes[divided].extent = whole.extent * (part + 1) / parts_ - begin;
      if (axes[divided].extent > 0) walk(axes, outer, advanced(at, whole, begin));
    }
  }

  const ew_job* job_ = nullptr;
  EigenKernel kernel_ = nullptr;
  EigenKernel clamp_ = nullptr;
  Scan scan_ = nullptr;
  bool swapped_ = false;
  std::vector<Axis> axes_;
  Axis bytes_;  // Of each tensor's element.
  int parts_ = 1;
};

constexpr ew_backend kEigen = with_steps_of<EigenJob>({
    .name = "eigen",
    .cpu_features = EW_CPU_FEATURES,
    .version = EW_LIBRARY_VERSION,
    .takes = EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_IN_PLACE | EW_TAKES_THREADS |
             EW_TAKES_CLAMP | EW_TAKES_ALL_CELLS,
    .vector_bytes = sizeof(Eigen::internal::packet_traits<float>::type),
    .true_value = 1,
});

}  // namespace
}  // namespace ew::adapter

const ew_backend* ew_plugin_backend(uint32_t index) {
  return index == 0 ? &ew::adapter::kEigen : nullptr;
}
