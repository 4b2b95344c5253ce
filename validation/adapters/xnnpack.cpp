// XNNPACK's operators: create in `prepare`, set up when the addresses change, and run.
#include <xnnpack.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "validation/adapters/xnnpack_operators.hpp"

namespace ew::adapter {
namespace {

// Jobs share one pool, as a network's operators do.
pthreadpool_t pool_of(std::int64_t threads) {
  static std::map<std::int64_t, pthreadpool_t> pools = {{1, nullptr}};
  const auto [entry, is_new] = pools.try_emplace(threads);
  if (is_new) entry->second = pthreadpool_create(static_cast<std::size_t>(threads));
  return entry->second;
}

bool is_dense(const ew_tensor& tensor) {
  std::int64_t stride = 1;
  for (int i = tensor.rank; i-- > 0; stride *= tensor.shape[i]) {
    if (tensor.shape[i] > 1 && tensor.strides[i] != stride) return false;
  }
  return true;
}

// Why XNNPACK would call the job's parameters invalid or take them in another sense, or null.
const char* unmet_precondition(const ew_job& job) {
  if (job.op == EW_OP_RELU || job.has_clamp != 0) {
    const auto [low, high] = bounds_of(job);
    if (low >= high) return "XNNPACK's lower bound must be below its upper one";
  }
  if ((job.op == EW_OP_RELU || job.op == EW_OP_CLAMP) && changes_quantization(job)) {
    return "XNNPACK's clamp does not change the quantization";
  }
  const bool has_quantized_slope = job.op == EW_OP_LEAKY_RELU && is_quantized(*job.a);
  if ((job.op == EW_OP_ELU || has_quantized_slope) &&
      (job.alpha <= 0 || !std::isnormal(job.alpha))) {
    return "XNNPACK's alpha must be positive here";
  }
  if (has_quantized_slope && job.alpha > 1) return "XNNPACK's quantized slope is at most 1";
  return nullptr;
}

std::int32_t outcome(ew_job& job, xnn_status status) {
  switch (status) {
    case xnn_status_success: return EW_OK;
    case xnn_status_unsupported_hardware: return decline(job, "XNNPACK has no kernel for this CPU");
    case xnn_status_unsupported_parameter:
      return decline(job, "the scales are outside XNNPACK's range");
    default: return refuse(job, EW_FAILED, "XNNPACK returned status " + std::to_string(status));
  }
}

class XnnJob {
 public:
  std::int32_t prepare(ew_job& job) {
    cell_ = std::find_if(kXnnCells.begin(), kXnnCells.end(), [&](const XnnCell& cell) {
      return cell.op == job.op && cell.from == job.a->type && cell.to == job.out->type;
    });
    if (cell_ == kXnnCells.end()) return decline(job, "XNNPACK has no such operator");
    if (const char* reason = unmet_precondition(job)) return decline(job, reason);
    job.kernel = cell_->name;
    pool_ = pool_of(job.threads);
    return cell_->create == nullptr ? prepare_rows(job) : prepare_broadcast(job);
  }

  std::int32_t run(ew_job& job, const Pointers& at) {
    if (job.op == EW_OP_PRELU && std::memcmp(slopes_.data(), at.b, given_slope_bytes_) != 0) {
      for (std::size_t i = 0; i < slopes_.size(); i += given_slope_bytes_) {
        std::memcpy(&slopes_[i], at.b, given_slope_bytes_);
      }
      if (const std::int32_t code = create(job); code != EW_OK) return code;
    }
    if (!is_set_up_ || at != pointers_) {
      const xnn_status status = cell_->setup(operator_.get(), geometry_, at, pool_);
      if (status != xnn_status_success) return outcome(job, status);
      pointers_ = at;
      is_set_up_ = true;
    }
    return outcome(job, xnn_run_operator(operator_.get(), pool_));
  }

 private:
  std::int32_t prepare_broadcast(ew_job& job) {
    if (job.out->rank > XNN_MAX_TENSOR_DIMS) return decline(job, "XNNPACK's ranks end at 6");
    if (!is_dense(*job.a) || !is_dense(*job.b) || !is_dense(*job.out)) {
      return decline(job, "XNNPACK's binary operators take contiguous tensors only");
    }
    geometry_.a.assign(job.a->shape, job.a->shape + job.a->rank);
    geometry_.b.assign(job.b->shape, job.b->shape + job.b->rank);
    return create(job);
  }

  // The slopes of a prelu are weights, which XNNPACK copies when it creates the operator. So `run`
  // has to compare them, and create it anew when they have changed.
  std::int32_t prepare_rows(ew_job& job) {
    if (job.out->count == 0) return decline(job, "XNNPACK's rows cannot be empty");
    const std::vector<Axis> axes = merged_axes(job);
    const Axis &row = axes[0], &rows = axes[1];
    if (axes.size() > 2 || row.a != 1 || row.out != 1 || rows.a < row.extent) {
      return decline(job, "XNNPACK takes evenly spaced, contiguous rows here");
    }
    const auto size = [](std::int64_t number) { return static_cast<std::size_t>(number); };
    geometry_ = {{}, {}, size(rows.extent), size(row.extent), size(rows.a), size(rows.out)};
    if (job.b != nullptr) {
      if (row.b > 1 || (rows.extent > 1 && rows.b != 0)) {
        return decline(job, "XNNPACK's prelu takes one slope for each channel");
      }
      slopes_.resize(size(row.extent * job.b->element_bytes));
      given_slope_bytes_ = row.b == 0 ? size(job.b->element_bytes) : slopes_.size();
    }
    return create(job);
  }

  std::int32_t create(ew_job& job) {
    xnn_operator_t created = nullptr;
    const xnn_status status = cell_->create == nullptr
                                  ? cell_->create_rows(job, geometry_, slopes_.data(), &created)
                                  : cell_->create(job, &created);
    operator_.reset(created);
    is_set_up_ = false;
    return outcome(job, status);
  }

  const XnnCell* cell_ = nullptr;
  pthreadpool_t pool_ = nullptr;
  Geometry geometry_;
  std::unique_ptr<xnn_operator, decltype(&xnn_delete_operator)> operator_{nullptr,
                                                                          xnn_delete_operator};
  bool is_set_up_ = false;
  Pointers pointers_;
  std::vector<char> slopes_;
  std::size_t given_slope_bytes_ = 0;
};

const char* open_xnnpack(const ew_backend* self);

constinit ew_backend xnnpack = with_steps_of<XnnJob>({
    .name = "xnnpack",
    .open = open_xnnpack,
    .version = EW_LIBRARY_VERSION,
    .takes = EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_IN_PLACE | EW_TAKES_THREADS |
             EW_TAKES_CLAMP | EW_TAKES_ALL_CELLS,
    // It has no choice of mode and documents none, so it is held to the default.
    .rounding = EW_ROUNDING_HALF_EVEN,
    .overread_bytes = XNN_EXTRA_BYTES,
});

const char* open_xnnpack(const ew_backend* /*self*/) {
#if defined(__x86_64__)
  xnnpack.vector_bytes = __builtin_cpu_supports("avx512f") ? 64
                         : __builtin_cpu_supports("avx")   ? 32
                                                           : 16;
#endif
  return xnn_initialize(nullptr) == xnn_status_success ? nullptr : "xnn_initialize failed";
}

}  // namespace
}  // namespace ew::adapter

const ew_backend* ew_plugin_backend(uint32_t index) {
  return index == 0 ? &ew::adapter::xnnpack : nullptr;
}
