// XNNPACK of February 2022, which has functions of its own for each op and type. An operator is
// created in `prepare`, set up when the addresses change, and run.
#include <xnnpack.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "validation/adapters/xnnpack_2022_operators.hpp"

namespace ew::adapter {
namespace {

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
    if (const char* reason = why_not_broadcast(job)) return decline(job, reason);
    geometry_ = broadcast_geometry(job);
    return create(job);
  }

  // The slopes of a prelu are weights, which XNNPACK copies when it creates the operator. So `run`
  // has to compare them, and create it anew when they have changed.
  std::int32_t prepare_rows(ew_job& job) {
    if (const char* reason = why_not_rows(job)) return decline(job, reason);
    geometry_ = row_geometry(job);
    if (job.b != nullptr) {
      const std::vector<Axis> axes = merged_axes(job);
      const Axis &row = axes[0], &rows = axes[1];
      if (row.b > 1 || (rows.extent > 1 && rows.b != 0)) {
        return decline(job, "XNNPACK's prelu takes one slope for each channel");
      }
      const auto slope_bytes = static_cast<std::size_t>(job.b->element_bytes);
      slopes_.resize(geometry_.channels * slope_bytes);
      given_slope_bytes_ = row.b == 0 ? slope_bytes : slopes_.size();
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
  Operator operator_{nullptr, xnn_delete_operator};
  bool is_set_up_ = false;
  Pointers pointers_;
  std::vector<char> slopes_;
  std::size_t given_slope_bytes_ = 0;
};

}  // namespace
}  // namespace ew::adapter

const ew_backend* ew_plugin_backend(uint32_t index) {
  using namespace ew::adapter;
  static const ew_backend backend = xnnpack_backend<XnnJob>(EW_TAKES_CLAMP);
  return index == 0 ? &backend : nullptr;
}
