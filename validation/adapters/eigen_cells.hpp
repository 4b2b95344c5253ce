// Which of Eigen's expressions serves each cell. Every function here returns null if none does.
#pragma once

#include <tuple>

#include "validation/adapters/eigen_kernels.hpp"

namespace ew::adapter {

// Calls `find` with a value of the C++ type that an EW_TYPE_ constant stands for.
template <class Find>
EigenKernel with_type(std::int32_t type, Find find) {
  switch (type) {
    case EW_TYPE_F32: return find(float{});
    case EW_TYPE_F16: return find(Eigen::half{});
    case EW_TYPE_BF16: return find(Eigen::bfloat16{});
    case EW_TYPE_S8: return find(std::int8_t{});
    case EW_TYPE_U8: return find(std::uint8_t{});
    case EW_TYPE_S16: return find(std::int16_t{});
    case EW_TYPE_U16: return find(std::uint16_t{});
    case EW_TYPE_S32: return find(std::int32_t{});
    case EW_TYPE_U32: return find(std::uint32_t{});
    case EW_TYPE_S64: return find(std::int64_t{});
    case EW_TYPE_BOOL: return find(bool{});
    default: return nullptr;
  }
}

template <int op, class T>
constexpr EigenKernel plain_kernel() {
  if constexpr (op < EW_OP_RSQRT || (op >= EW_OP_AND && op <= EW_OP_XOR)) {
    return binary_kernel<op, T>;
  } else {
    return unary_kernel<op, T>;
  }
}

template <class T, int... ops>
EigenKernel kernel_among(int op) {
  EigenKernel kernel = nullptr;
  std::ignore = ((op == ops && (kernel = plain_kernel<ops, T>())) || ...);
  return kernel;
}

// An op that Eigen has no function for is here only if its formula adds no error to speak of. So
// `elu` and `softplus` need f32, and `gelu`, `silu` and their like are left out.
template <class T>
EigenKernel float_kernel(int op) {
  if constexpr (std::is_same_v<T, float>) {
    if (const auto kernel = kernel_among<T, EW_OP_ELU, EW_OP_SOFTPLUS>(op)) return kernel;
  }
  return kernel_among<T, EW_OP_POW, EW_OP_RSQRT, EW_OP_EXP, EW_OP_LOG, EW_OP_SIN, EW_OP_ROUND,
                      EW_OP_LEAKY_RELU, EW_OP_SQRT, EW_OP_SQUARE, EW_OP_RECIPROCAL, EW_OP_FLOOR,
                      EW_OP_CEIL, EW_OP_COS, EW_OP_ATAN, EW_OP_TANH, EW_OP_ERF, EW_OP_SIGMOID>(op);
}

template <class T>
EigenKernel number_kernel(int op) {
  if (const auto kernel = kernel_among<T, EW_OP_DIV, EW_OP_MIN, EW_OP_MAX, EW_OP_LESS,
                                       EW_OP_LESS_EQUAL, EW_OP_CLAMP>(op)) {
    return kernel;
  }
  if constexpr (std::is_unsigned_v<T>) {
    // The other ops wrap to the same bits in the signed type, which saves compiling them twice.
    return number_kernel<std::make_signed_t<T>>(op);
  } else {
    if constexpr (!std::is_integral_v<T>) {
      if (const auto kernel = float_kernel<T>(op)) return kernel;
    }
    if constexpr (!std::is_same_v<T, std::int64_t>) {
      if (const auto kernel = kernel_among<T, EW_OP_SQUARED_DIFF, EW_OP_PRELU>(op)) return kernel;
    }
    return kernel_among<T, EW_OP_ADD, EW_OP_SUB, EW_OP_MUL, EW_OP_EQUAL, EW_OP_NOT_EQUAL, EW_OP_NEG,
                        EW_OP_ABS, EW_OP_RELU>(op);
  }
}

// For an op whose inputs all have this type.
inline EigenKernel uniform_kernel(int op, std::int32_t type) {
  return with_type(type, [op]<class T>(T) {
    if constexpr (std::is_same_v<T, bool>) {
      return kernel_among<T, EW_OP_AND, EW_OP_OR, EW_OP_XOR, EW_OP_NOT>(op);
    } else {
      return number_kernel<T>(op);
    }
  });
}

template <class A, class B>
EigenKernel widening_kernel(int op) {
  return op == EW_OP_ADD   ? binary_kernel<EW_OP_ADD, std::int16_t, A, B>
         : op == EW_OP_SUB ? binary_kernel<EW_OP_SUB, std::int16_t, A, B>
                           : binary_kernel<EW_OP_MUL, std::int16_t, A, B>;
}

inline EigenKernel clamping_f32_kernel(int op) {
  switch (op) {
    case EW_OP_ADD: return binary_kernel<EW_OP_ADD, float, float, float, true>;
    case EW_OP_SUB: return binary_kernel<EW_OP_SUB, float, float, float, true>;
    case EW_OP_MUL: return binary_kernel<EW_OP_MUL, float, float, float, true>;
    case EW_OP_DIV: return binary_kernel<EW_OP_DIV, float, float, float, true>;
    default: return nullptr;
  }
}

// It only moves bits, so all types of one width share a kernel.
inline EigenKernel select_kernel_of(std::int32_t element_bytes) {
  switch (element_bytes) {
    case 1: return select_kernel<std::int8_t>;
    case 2: return select_kernel<std::int16_t>;
    case 4: return select_kernel<std::int32_t>;
    case 8: return select_kernel<std::int64_t>;
    default: return nullptr;
  }
}

template <class T>
constexpr bool kIsCastHub = std::is_same_v<T, float> || std::is_same_v<T, std::int32_t>;

// Only casts with f32 or s32 on a side are compiled, to keep the build short.
inline EigenKernel cast_kernel(std::int32_t from, std::int32_t to) {
  return with_type(from, [to]<class From>(From) {
    return with_type(to, []<class To>(To) -> EigenKernel {
      if constexpr (!std::is_same_v<From, To> && (kIsCastHub<From> || kIsCastHub<To>)) {
        return unary_kernel<EW_OP_CAST, From, To>;
      } else {
        return nullptr;
      }
    });
  });
}

// Whether the job's clamp is a second pass over the output. Only f32 has it in the op's own
// expression, since that doubles the code of a cell.
inline bool clamps_afterwards(const ew_job& job) {
  return job.has_clamp != 0 && job.op != EW_OP_CLAMP && job.out->type != EW_TYPE_F32;
}

// `op` is the job's, with > and >= already turned into < and <=.
inline EigenKernel find_kernel(const ew_job& job, int op) {
  if (op == EW_OP_CAST) return cast_kernel(job.a->type, job.out->type);
  if (op == EW_OP_SELECT) return select_kernel_of(job.out->element_bytes);
  if (job.has_clamp != 0 && op != EW_OP_CLAMP && !clamps_afterwards(job)) {
    return clamping_f32_kernel(op);
  }
  if (job.out->type == EW_TYPE_S16 && job.b != nullptr) {
    const bool narrow_a = job.a->type == EW_TYPE_U8, narrow_b = job.b->type == EW_TYPE_U8;
    if (narrow_a && narrow_b) return widening_kernel<std::uint8_t, std::uint8_t>(op);
    if (narrow_a) return widening_kernel<std::uint8_t, std::int16_t>(op);
    if (narrow_b) return widening_kernel<std::int16_t, std::uint8_t>(op);
  }
  return uniform_kernel(op, job.a->type);
}

}  // namespace ew::adapter
