// XNNPACK's operators: create in `prepare`, set up when the addresses change, and run.
#include <xnnpack.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

#include "validation/adapters/adapter.hpp"

namespace ew::adapter {
namespace {

using Create = xnn_status (*)(const ew_job&, xnn_operator_t*);
using Dimensions = std::vector<std::size_t>;

template <auto create>
xnn_status create_plain(const ew_job& /*job*/, xnn_operator_t* op) {
  return create(0, op);
}

template <auto create>
xnn_status create_unclamped(const ew_job& /*job*/, xnn_operator_t* op) {
  return create(-INFINITY, INFINITY, 0, op);
}

template <class Code, class... Rest>
Code first_parameter(xnn_status (*)(Code, Rest...));

template <auto create>
xnn_status create_quantized(const ew_job& job, xnn_operator_t* op) {
  using Code = decltype(first_parameter(create));
  const auto zero = [](const ew_tensor* tensor) { return static_cast<Code>(tensor->zero_point); };
  return create(zero(job.a), job.a->scale, zero(job.b), job.b->scale, zero(job.out), job.out->scale,
                std::numeric_limits<Code>::min(), std::numeric_limits<Code>::max(), 0, op);
}

// Converts to whichever element type a set-up function takes.
struct Address {
  const void* pointer;

  template <class T>
  operator T*() const {
    return static_cast<T*>(const_cast<void*>(pointer));
  }
};

struct Geometry {
  Dimensions a, b;  // For the operators that broadcast.
  // For the others, which take rows of channels.
  std::size_t rows = 0, channels = 0, input_stride = 0, output_stride = 0;
};

using Setup = xnn_status (*)(xnn_operator_t, const Geometry&, const Pointers&, pthreadpool_t);
using CreateRows = xnn_status (*)(const Geometry&, const void* slopes, xnn_operator_t*);

template <auto setup>
xnn_status setup_nd(xnn_operator_t op, const Geometry& shapes, const Pointers& at,
                    pthreadpool_t pool) {
  return setup(op, shapes.a.size(), shapes.a.data(), shapes.b.size(), shapes.b.data(),
               Address{at.a}, Address{at.b}, Address{at.out}, pool);
}

template <auto setup>
xnn_status setup_nc(xnn_operator_t op, const Geometry& rows, const Pointers& at,
                    pthreadpool_t pool) {
  return setup(op, rows.rows, Address{at.a}, Address{at.out}, pool);
}

template <auto create>
xnn_status create_unary(const Geometry& rows, const void* /*slopes*/, xnn_operator_t* op) {
  return create(rows.channels, rows.input_stride, rows.output_stride, 0, op);
}

template <auto create>
xnn_status create_prelu(const Geometry& rows, const void* slopes, xnn_operator_t* op) {
  return create(rows.channels, rows.input_stride, rows.output_stride, Address{slopes}, 0, op);
}

struct XnnCell {
  std::int32_t op;
  std::int32_t type;
  const char* name;
  Setup setup;
  Create create;  // Either this or the next is null.
  CreateRows create_rows;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `how` names a template.
#define EW_ND(op, type, how, name) \
  {EW_OP_##op, EW_TYPE_##type, #name, setup_nd<xnn_setup_##name>, how<xnn_create_##name>, nullptr}
#define EW_NC(op, type, how, name) \
  {EW_OP_##op, EW_TYPE_##type, #name, setup_nc<xnn_setup_##name>, nullptr, how<xnn_create_##name>}
// NOLINTEND(bugprone-macro-parentheses)

constexpr auto kXnnCells = std::to_array<XnnCell>({
    EW_ND(ADD, F32, create_unclamped, add_nd_f32),
    EW_ND(ADD, F16, create_unclamped, add_nd_f16),
    EW_ND(ADD, QASYMM8, create_quantized, add_nd_qu8),
    EW_ND(ADD, QASYMM8_SIGNED, create_quantized, add_nd_qs8),
    EW_ND(SUB, F32, create_unclamped, subtract_nd_f32),
    EW_ND(SUB, QASYMM8, create_quantized, subtract_nd_qu8),
    EW_ND(SUB, QASYMM8_SIGNED, create_quantized, subtract_nd_qs8),
    EW_ND(MUL, F32, create_unclamped, multiply_nd_f32),
    EW_ND(MUL, F16, create_unclamped, multiply_nd_f16),
    EW_ND(MUL, QASYMM8, create_quantized, multiply_nd_qu8),
    EW_ND(MUL, QASYMM8_SIGNED, create_quantized, multiply_nd_qs8),
    EW_ND(DIV, F32, create_unclamped, divide_nd_f32),
    EW_ND(MIN, F32, create_plain, minimum_nd_f32),
    EW_ND(MAX, F32, create_plain, maximum_nd_f32),
    EW_ND(SQUARED_DIFF, F32, create_plain, squared_difference_nd_f32),
    EW_NC(PRELU, F32, create_prelu, prelu_nc_f32),
    EW_NC(PRELU, F16, create_prelu, prelu_nc_f16),
    EW_NC(ROUND, F32, create_unary, bankers_rounding_nc_f32),
    EW_NC(NEG, F32, create_unary, negate_nc_f32),
    EW_NC(ABS, F32, create_unary, abs_nc_f32),
});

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
      return cell.op == job.op && cell.type == job.a->type;
    });
    if (cell_ == kXnnCells.end()) return decline(job, "XNNPACK has no such operator");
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
                                  ? cell_->create_rows(geometry_, slopes_.data(), &created)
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
    .takes = EW_TAKES_BROADCASTS | EW_TAKES_STRIDES | EW_TAKES_IN_PLACE | EW_TAKES_THREADS,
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
