// XNNPACK from November 2024 on, which has one binary and one unary operator for all ops and types.
// An operator is created and shaped in `prepare`, set up when the addresses change, and run.
#include <xnnpack.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "validation/adapters/xnnpack_common.hpp"

namespace ew::adapter {
namespace {

const std::map<std::int32_t, xnn_datatype> kTypes = {
    {EW_TYPE_F32, xnn_datatype_fp32},       {EW_TYPE_F16, xnn_datatype_fp16},
    {EW_TYPE_BF16, xnn_datatype_bf16},      {EW_TYPE_S32, xnn_datatype_int32},
    {EW_TYPE_QASYMM8, xnn_datatype_quint8}, {EW_TYPE_QASYMM8_SIGNED, xnn_datatype_qint8},
};

const std::map<std::int32_t, xnn_binary_operator> kBinaryOps = {
    {EW_OP_ADD, xnn_binary_add},
    {EW_OP_SUB, xnn_binary_subtract},
    {EW_OP_MUL, xnn_binary_multiply},
    {EW_OP_DIV, xnn_binary_divide},
    {EW_OP_MIN, xnn_binary_minimum},
    {EW_OP_MAX, xnn_binary_maximum},
    {EW_OP_SQUARED_DIFF, xnn_binary_squared_difference},
    {EW_OP_PRELU, xnn_binary_prelu},
    {EW_OP_POW, xnn_binary_pow},
    {EW_OP_COPYSIGN, xnn_binary_copysign},
    {EW_OP_AND, xnn_binary_bitwise_and},
    {EW_OP_OR, xnn_binary_bitwise_or},
    {EW_OP_XOR, xnn_binary_bitwise_xor},
};

const std::map<std::int32_t, xnn_unary_operator> kUnaryOps = {
    {EW_OP_RSQRT, xnn_unary_reciprocal_square_root},
    {EW_OP_EXP, xnn_unary_exp},
    {EW_OP_LOG, xnn_unary_log},
    {EW_OP_SIN, xnn_unary_sine},
    {EW_OP_COS, xnn_unary_cosine},
    {EW_OP_ROUND, xnn_unary_bankers_rounding},
    {EW_OP_NEG, xnn_unary_negate},
    {EW_OP_ABS, xnn_unary_abs},
    {EW_OP_RELU, xnn_unary_clamp},
    {EW_OP_CLAMP, xnn_unary_clamp},
    {EW_OP_LEAKY_RELU, xnn_unary_leaky_relu},
    {EW_OP_SQRT, xnn_unary_square_root},
    {EW_OP_SQUARE, xnn_unary_square},
    {EW_OP_FLOOR, xnn_unary_floor},
    {EW_OP_CEIL, xnn_unary_ceiling},
    {EW_OP_NOT, xnn_unary_bitwise_not},
    {EW_OP_CAST, xnn_unary_convert},
    {EW_OP_TANH, xnn_unary_tanh},
    {EW_OP_SIGMOID, xnn_unary_sigmoid},
    {EW_OP_GELU, xnn_unary_gelu},
    {EW_OP_ELU, xnn_unary_elu},
    {EW_OP_HARD_SWISH, xnn_unary_hardswish},
};

// Returns why XNNPACK lacks the job's cell or gives it another meaning, or null.
const char* why_not_offered(const ew_job& job) {
  if (!kBinaryOps.contains(job.op) && !kUnaryOps.contains(job.op))
    return "XNNPACK has no such operator";
  const bool mixes_types =
      job.b != nullptr && (job.b->type != job.a->type || job.out->type != job.a->type);
  if (!kTypes.contains(job.a->type) || !kTypes.contains(job.out->type) || mixes_types)
    return "XNNPACK has no operator for these types";
  if (job.out->type != EW_TYPE_S32) return nullptr;
  if (job.op == EW_OP_CAST) return "XNNPACK's conversion to s32 rounds, and does not truncate";
  if (job.op == EW_OP_DIV) return "XNNPACK's integer division is Euclidean";
  if (job.op == EW_OP_CLAMP || job.op == EW_OP_RELU)
    return "XNNPACK clamps in f32, which cannot hold every s32";
  return job.overflow == EW_OVERFLOW_WRAP ? nullptr : "XNNPACK's integers do not saturate";
}

// XNNPACK asserts these ranges, and does not return an error for scales outside them.
bool has_usable_scales(const ew_job& job) {
  if (!is_quantized(*job.a) || !is_quantized(*job.out)) return true;
  const float ratio = job.a->scale / job.out->scale;
  if (job.op == EW_OP_ADD || job.op == EW_OP_SUB) {
    const auto [least, most] = std::minmax({ratio, job.b->scale / job.out->scale});
    return least >= 0x1p-10F && most < 0x1p8F;
  }
  if (job.op == EW_OP_MUL) {
    const float product = job.a->scale * job.b->scale / job.out->scale;
    return product >= 0x1p-16F && product < 0x1p8F;
  }
  const auto is_multiplier = [](float value) { return value >= 0x1p-8F && value <= 0x1p7F; };
  if (job.op == EW_OP_LEAKY_RELU) {
    const float slope = ratio * job.alpha;
    return is_multiplier(ratio) && is_multiplier(std::abs(slope)) && slope >= -0x1.fffcp6F;
  }
  return job.op != EW_OP_CAST || job.a->type != job.out->type || is_multiplier(ratio);
}

xnn_quantization_params quantization_of(const ew_tensor& tensor) {
  if (!is_quantized(tensor)) return {.zero_point = 0, .scale = 1};
  return {.zero_point = tensor.zero_point, .scale = tensor.scale};
}

xnn_unary_params parameters_of(const ew_job& job) {
  if (job.op == EW_OP_ELU) return {.elu = {job.alpha}};
  if (job.op == EW_OP_LEAKY_RELU) return {.leaky_relu = {job.alpha}};
  const float low = job.op == EW_OP_RELU ? 0 : static_cast<float>(job.low);
  return {.clamp = {low, static_cast<float>(job.high)}};
}

// Later versions take a lookup table after the parameters.
template <class... Rest>
xnn_status create_unary_operator(xnn_status (*create)(xnn_unary_operator, xnn_datatype,
                                                      xnn_datatype, const xnn_unary_params*,
                                                      Rest...),
                                 const ew_job& job, xnn_operator_t* op) {
  const auto a = quantization_of(*job.a), out = quantization_of(*job.out);
  const xnn_unary_params parameters = parameters_of(job);
  const auto create_with = [&](auto... table) {
    return create(kUnaryOps.at(job.op), kTypes.at(job.a->type), kTypes.at(job.out->type),
                  &parameters, table..., &a, &out, 0, op);
  };
  if constexpr (sizeof...(Rest) == 4) {
    return create_with();
  } else {
    return create_with(nullptr);
  }
}

class XnnJob {
 public:
  std::int32_t prepare(ew_job& job) {
    if (const char* reason = why_not_offered(job)) return decline(job, reason);
    if (!has_usable_scales(job)) return decline(job, "the scales are outside XNNPACK's range");
    const bool is_binary = job.b != nullptr;
    if (const char* reason = is_binary ? why_not_broadcast(job) : why_not_rows(job))
      return decline(job, reason);
    job.kernel = is_binary ? "binary_elementwise_nd" : "unary_elementwise_nc";
    pool_ = pool_of(job.threads);
    const xnn_status status = is_binary ? create_binary(job) : create_unary(job);
    if (status == xnn_status_unsupported_parameter)
      return decline(job, "XNNPACK does not support these types or parameters");
    return outcome(job, status);
  }

  std::int32_t run(ew_job& job, const Pointers& at) {
    xnn_operator_t op = operator_.get();
    if (!is_set_up_ || at != pointers_) {
      const xnn_status status = job.b != nullptr
                                    ? xnn_setup_binary_elementwise_nd(op, at.a, at.b, at.out)
                                    : xnn_setup_unary_elementwise_nc(op, at.a, at.out);
      if (status != xnn_status_success) return outcome(job, status);
      pointers_ = at;
      is_set_up_ = true;
    }
    return outcome(job, xnn_run_operator(op, pool_));
  }

 private:
  xnn_status create_binary(const ew_job& job) {
    const auto a = quantization_of(*job.a), b = quantization_of(*job.b);
    const auto out = quantization_of(*job.out);
    xnn_operator_t op = nullptr;
    const xnn_status status = xnn_create_binary_elementwise_nd(
        kBinaryOps.at(job.op), kTypes.at(job.a->type), &a, &b, &out, 0, &op);
    if (status != xnn_status_success) return status;
    operator_.reset(op);
    const Geometry shapes = broadcast_geometry(job);
    return xnn_reshape_binary_elementwise_nd(op, shapes.a.size(), shapes.a.data(), shapes.b.size(),
                                             shapes.b.data(), pool_);
  }

  xnn_status create_unary(const ew_job& job) {
    xnn_operator_t op = nullptr;
    const xnn_status status = create_unary_operator(xnn_create_unary_elementwise_nc, job, &op);
    if (status != xnn_status_success) return status;
    operator_.reset(op);
    const Geometry rows = row_geometry(job);
    return xnn_reshape_unary_elementwise_nc(op, rows.rows, rows.channels, rows.input_stride,
                                            rows.output_stride, pool_);
  }

  pthreadpool_t pool_ = nullptr;
  Operator operator_{nullptr, xnn_delete_operator};
  bool is_set_up_ = false;
  Pointers pointers_;
};

}  // namespace
}  // namespace ew::adapter

const ew_backend* ew_plugin_backend(uint32_t index) {
  using namespace ew::adapter;
  static const ew_backend backend = xnnpack_backend<XnnJob>(0);
  return index == 0 ? &backend : nullptr;
}
