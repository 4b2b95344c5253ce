// The operator that XNNPACK of 2022 has for each cell, and how each is created and set up.
#pragma once

#include <xnnpack.h>

#include <array>
#include <tuple>

#include "validation/adapters/xnnpack_common.hpp"

namespace ew::adapter {

using Create = xnn_status (*)(const ew_job&, xnn_operator_t*);

template <class Code, class... Rest>
Code first_parameter(xnn_status (*)(Code, Rest...));

// The bounds on the output's elements. To XNNPACK, a relu is a clamp from zero.
inline std::array<float, 2> bounds_of(const ew_job& job) {
  const bool is_relu = job.op == EW_OP_RELU;
  if (is_float(*job.out))
    return {is_relu ? 0 : static_cast<float>(job.low), static_cast<float>(job.high)};
  const std::int32_t zero = is_quantized(*job.out) ? job.out->zero_point : 0;
  return {static_cast<float>(is_relu ? zero : job.low_element),
          static_cast<float>(job.high_element)};
}

// The arguments that describe a job's 8-bit tensors.
template <class Code>
struct Codes {
  explicit Codes(const ew_job& job)
      : a_zero(static_cast<Code>(job.a->zero_point)),
        out_zero(static_cast<Code>(job.out->zero_point)),
        low(static_cast<Code>(job.low_element)),
        high(static_cast<Code>(job.high_element)) {}

  Code a_zero, out_zero, low, high;
};

template <auto create>
xnn_status create_plain(const ew_job& /*job*/, xnn_operator_t* op) {
  return create(0, op);
}

template <auto create>
xnn_status create_bounded(const ew_job& job, xnn_operator_t* op) {
  const auto [low, high] = bounds_of(job);
  return create(low, high, 0, op);
}

template <auto create>
xnn_status create_quantized(const ew_job& job, xnn_operator_t* op) {
  using Code = decltype(first_parameter(create));
  const Codes<Code> codes(job);
  return create(codes.a_zero, job.a->scale, static_cast<Code>(job.b->zero_point), job.b->scale,
                codes.out_zero, job.out->scale, codes.low, codes.high, 0, op);
}

// Converts to whichever element type a set-up function takes.
struct Address {
  const void* pointer;

  template <class T>
  operator T*() const {
    return static_cast<T*>(const_cast<void*>(pointer));
  }
};

using Setup = xnn_status (*)(xnn_operator_t, const Geometry&, const Pointers&, pthreadpool_t);
using CreateRows = xnn_status (*)(const ew_job&, const Geometry&, const void* slopes,
                                  xnn_operator_t*);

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

// Every operator on rows takes its own arguments between the geometry and the flags.
template <auto create, auto arguments>
xnn_status create_on_rows(const ew_job& job, const Geometry& rows, const void* slopes,
                          xnn_operator_t* op) {
  return std::apply(
      [&](auto... own) {
        return create(rows.channels, rows.input_stride, rows.output_stride, own..., 0, op);
      },
      arguments(job, slopes));
}

// Each of these gives the arguments of one kind of operator. T is the type of a bound or a code.
inline constexpr auto kNothing = [](const ew_job&, const void*) { return std::tuple(); };

inline constexpr auto kSlopes = [](const ew_job&, const void* slopes) {
  return std::tuple(Address{slopes});
};

inline constexpr auto kAlpha = [](const ew_job& job, const void*) { return std::tuple(job.alpha); };

template <class T>
constexpr auto kBounds = [](const ew_job& job, const void*) {
  const auto [low, high] = bounds_of(job);
  return std::tuple(static_cast<T>(low), static_cast<T>(high));
};

template <class T>
constexpr auto kTable = [](const ew_job& job, const void*) {
  const Codes<T> codes(job);
  return std::tuple(codes.a_zero, job.a->scale, codes.out_zero, job.out->scale, codes.low,
                    codes.high);
};

template <class T>
constexpr auto kAlphaAndTable = [](const ew_job& job, const void* slopes) {
  return std::tuple_cat(std::tuple(job.alpha), kTable<T>(job, slopes));
};

template <class T>
constexpr auto kOutputScale = [](const ew_job& job, const void*) {
  const Codes<T> codes(job);
  return std::tuple(job.out->scale, codes.out_zero, codes.low, codes.high);
};

template <class T>
constexpr auto kInputScale =
    [](const ew_job& job, const void*) { return std::tuple(job.a->scale, Codes<T>(job).a_zero); };

struct XnnCell {
  std::int32_t op;
  std::int32_t from, to;  // The types of the first input and of the output.
  const char* name;
  Setup setup;
  Create create;  // Either this or the next is null.
  CreateRows create_rows;
};

// NOLINTBEGIN(bugprone-macro-parentheses): `how` names a template.
#define EW_ND(op, type, how, name) \
  {EW_OP_##op,                     \
   EW_TYPE_##type,                 \
   EW_TYPE_##type,                 \
   #name,                          \
   setup_nd<xnn_setup_##name>,     \
   how<xnn_create_##name>,         \
   nullptr}
#define EW_ROWS(op, from, to, how, name) \
  {EW_OP_##op,                           \
   EW_TYPE_##from,                       \
   EW_TYPE_##to,                         \
   #name,                                \
   setup_nc<xnn_setup_##name>,           \
   nullptr,                              \
   create_on_rows<xnn_create_##name, how>}
#define EW_NC(op, type, how, name) EW_ROWS(op, type, type, how, name)
// NOLINTEND(bugprone-macro-parentheses)

inline constexpr auto kXnnCells = std::to_array<XnnCell>({
    EW_ND(ADD, F32, create_bounded, add_nd_f32),
    EW_ND(ADD, F16, create_bounded, add_nd_f16),
    EW_ND(ADD, QASYMM8, create_quantized, add_nd_qu8),
    EW_ND(ADD, QASYMM8_SIGNED, create_quantized, add_nd_qs8),
    EW_ND(SUB, F32, create_bounded, subtract_nd_f32),
    EW_ND(SUB, QASYMM8, create_quantized, subtract_nd_qu8),
    EW_ND(SUB, QASYMM8_SIGNED, create_quantized, subtract_nd_qs8),
    EW_ND(MUL, F32, create_bounded, multiply_nd_f32),
    EW_ND(MUL, F16, create_bounded, multiply_nd_f16),
    EW_ND(MUL, QASYMM8, create_quantized, multiply_nd_qu8),
    EW_ND(MUL, QASYMM8_SIGNED, create_quantized, multiply_nd_qs8),
    EW_ND(DIV, F32, create_bounded, divide_nd_f32),
    EW_ND(MIN, F32, create_plain, minimum_nd_f32),
    EW_ND(MAX, F32, create_plain, maximum_nd_f32),
    EW_ND(SQUARED_DIFF, F32, create_plain, squared_difference_nd_f32),
    EW_NC(PRELU, F32, kSlopes, prelu_nc_f32),
    EW_NC(PRELU, F16, kSlopes, prelu_nc_f16),
    EW_NC(ROUND, F32, kNothing, bankers_rounding_nc_f32),
    EW_NC(NEG, F32, kNothing, negate_nc_f32),
    EW_NC(ABS, F32, kNothing, abs_nc_f32),
    EW_NC(RELU, F32, kBounds<float>, clamp_nc_f32),
    EW_NC(RELU, F16, kBounds<float>, clamp_nc_f16),
    EW_NC(RELU, S8, kBounds<std::int8_t>, clamp_nc_s8),
    EW_NC(RELU, QASYMM8, kBounds<std::uint8_t>, clamp_nc_u8),
    EW_NC(RELU, QASYMM8_SIGNED, kBounds<std::int8_t>, clamp_nc_s8),
    EW_NC(CLAMP, F32, kBounds<float>, clamp_nc_f32),
    EW_NC(CLAMP, F16, kBounds<float>, clamp_nc_f16),
    EW_NC(CLAMP, S8, kBounds<std::int8_t>, clamp_nc_s8),
    EW_NC(CLAMP, U8, kBounds<std::uint8_t>, clamp_nc_u8),
    EW_NC(CLAMP, QASYMM8, kBounds<std::uint8_t>, clamp_nc_u8),
    EW_NC(CLAMP, QASYMM8_SIGNED, kBounds<std::int8_t>, clamp_nc_s8),
    EW_NC(LEAKY_RELU, F32, kAlpha, leaky_relu_nc_f32),
    EW_NC(LEAKY_RELU, F16, kAlpha, leaky_relu_nc_f16),
    EW_NC(LEAKY_RELU, QASYMM8, kAlphaAndTable<std::uint8_t>, leaky_relu_nc_qu8),
    EW_NC(SQRT, F32, kNothing, square_root_nc_f32),
    EW_NC(SQUARE, F32, kNothing, square_nc_f32),
    EW_NC(FLOOR, F32, kNothing, floor_nc_f32),
    EW_NC(CEIL, F32, kNothing, ceiling_nc_f32),
    EW_NC(TANH, QASYMM8, kTable<std::uint8_t>, tanh_nc_qu8),
    EW_NC(TANH, QASYMM8_SIGNED, kTable<std::int8_t>, tanh_nc_qs8),
    EW_NC(SIGMOID, F32, kNothing, sigmoid_nc_f32),
    EW_NC(SIGMOID, QASYMM8, kTable<std::uint8_t>, sigmoid_nc_qu8),
    EW_NC(SIGMOID, QASYMM8_SIGNED, kTable<std::int8_t>, sigmoid_nc_qs8),
    EW_NC(ELU, F32, kAlpha, elu_nc_f32),
    EW_NC(ELU, QASYMM8_SIGNED, kAlphaAndTable<std::int8_t>, elu_nc_qs8),
    EW_NC(HARD_SWISH, F32, kNothing, hardswish_nc_f32),
    EW_NC(HARD_SWISH, F16, kNothing, hardswish_nc_f16),
    EW_ROWS(CAST, F32, F16, kNothing, convert_nc_f32_f16),
    EW_ROWS(CAST, F16, F32, kNothing, convert_nc_f16_f32),
    EW_ROWS(CAST, F32, QASYMM8, kOutputScale<std::uint8_t>, convert_nc_f32_qu8),
    EW_ROWS(CAST, F32, QASYMM8_SIGNED, kOutputScale<std::int8_t>, convert_nc_f32_qs8),
    EW_ROWS(CAST, QASYMM8, F32, kInputScale<std::uint8_t>, convert_nc_qu8_f32),
    EW_ROWS(CAST, QASYMM8_SIGNED, F32, kInputScale<std::int8_t>, convert_nc_qs8_f32),
});

}  // namespace ew::adapter
