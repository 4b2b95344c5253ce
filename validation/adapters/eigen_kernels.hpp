// Eigen's array expressions, one for each cell that it has.
#pragma once

#include <Eigen/Core>
#include <type_traits>

#include "validation/adapters/adapter.hpp"

namespace ew::adapter {

// Rows of the output. Along a row each input is contiguous, or one of the two is constant.
struct Block {
  Pointers first;
  Axis row, rows;
};

using EigenKernel = void (*)(const Block&);

template <class T>
using Vector = Eigen::Array<T, Eigen::Dynamic, 1>;

template <int op, class X, class Y>
auto expression(const X& x, const Y& y) {
  using T = typename X::Scalar;
  // Plain min and max leave NaN undefined. These are the functors of cwiseMin<PropagateNaN>, which
  // Eigen 3.4 offers for tensors alone.
  constexpr int kNan = std::is_integral_v<T> ? Eigen::PropagateFast : Eigen::PropagateNaN;
  // clang-format off
  if constexpr (op == EW_OP_ADD) return x + y;
  if constexpr (op == EW_OP_SUB) return x - y;
  if constexpr (op == EW_OP_MUL) return x * y;
  if constexpr (op == EW_OP_DIV) return x / y;
  if constexpr (op == EW_OP_MIN) return x.binaryExpr(y, Eigen::internal::scalar_min_op<T, T, kNan>());
  if constexpr (op == EW_OP_MAX) return x.binaryExpr(y, Eigen::internal::scalar_max_op<T, T, kNan>());
  if constexpr (op == EW_OP_SQUARED_DIFF) return (x - y).square();
  if constexpr (op == EW_OP_PRELU) return (x < T(0)).select(x * y, x);
  if constexpr (op == EW_OP_POW) return x.pow(y);
  if constexpr (op == EW_OP_EQUAL) return x == y;
  if constexpr (op == EW_OP_NOT_EQUAL) return x != y;
  if constexpr (op == EW_OP_LESS) return x < y;
  if constexpr (op == EW_OP_LESS_EQUAL) return x <= y;
  if constexpr (op == EW_OP_RSQRT) return x.rsqrt();
  if constexpr (op == EW_OP_EXP) return x.exp();
  if constexpr (op == EW_OP_LOG) return x.log();
  if constexpr (op == EW_OP_SIN) return x.sin();
  if constexpr (op == EW_OP_ROUND) return x.rint();
  if constexpr (op == EW_OP_NEG) return -x;
  if constexpr (op == EW_OP_ABS) return x.abs();
  // clang-format on
}

// Inputs of types A and B, computed in T. Row by row is also how Eigen runs colwise().
template <int op, class T, class A = T, class B = T>
void eigen_kernel(const Block& block) {
  using Out = std::conditional_t<op >= EW_OP_EQUAL && op <= EW_OP_LESS_EQUAL, bool, T>;
  const auto [first, row, rows] = block;
  const Eigen::Index n = row.extent;
  const auto vector = [n]<class U>(const U* at) { return Eigen::Map<const Vector<U>>(at, n); };
  const auto constant = [n](auto value) { return Vector<T>::Constant(n, static_cast<T>(value)); };
  const auto* a = static_cast<const A*>(first.a);
  const auto* b = static_cast<const B*>(first.b);
  for (std::int64_t i = 0; i < rows.extent; ++i) {
    Eigen::Map<Vector<Out>> out(static_cast<Out*>(first.out) + i * rows.out, n);
    const auto x = vector(a + i * rows.a);
    if constexpr (op >= EW_OP_RSQRT) {
      out = expression<op>(x, x);
    } else if (const auto y = vector(b + i * rows.b); row.a == 0) {
      out = expression<op>(constant(x[0]), y.template cast<T>());
    } else if (row.b == 0) {
      out = expression<op>(x.template cast<T>(), constant(y[0]));
    } else {
      out = expression<op>(x.template cast<T>(), y.template cast<T>());
    }
  }
}

template <class T, int... ops>
EigenKernel kernel_among(int op) {
  EigenKernel kernel = nullptr;
  std::ignore = ((op == ops && (kernel = eigen_kernel<ops, T>)) || ...);
  return kernel;
}

template <class T>
EigenKernel kernel_of(int op) {
  if (const auto kernel =
          kernel_among<T, EW_OP_DIV, EW_OP_MIN, EW_OP_MAX, EW_OP_LESS, EW_OP_LESS_EQUAL>(op)) {
    return kernel;
  }
  if constexpr (std::is_unsigned_v<T>) {
    // The other ops wrap to the same bits in the signed type, which saves compiling them twice.
    return kernel_of<std::make_signed_t<T>>(op);
  } else {
    if constexpr (!std::is_integral_v<T>) {
      if (const auto kernel =
              kernel_among<T, EW_OP_POW, EW_OP_RSQRT, EW_OP_EXP, EW_OP_LOG, EW_OP_SIN, EW_OP_ROUND>(
                  op)) {
        return kernel;
      }
    }
    return kernel_among<T, EW_OP_ADD, EW_OP_SUB, EW_OP_MUL, EW_OP_SQUARED_DIFF, EW_OP_PRELU,
                        EW_OP_EQUAL, EW_OP_NOT_EQUAL, EW_OP_NEG, EW_OP_ABS>(op);
  }
}

template <class A, class B>
EigenKernel widening_kernel(int op) {
  return op == EW_OP_ADD   ? eigen_kernel<EW_OP_ADD, std::int16_t, A, B>
         : op == EW_OP_SUB ? eigen_kernel<EW_OP_SUB, std::int16_t, A, B>
                           : eigen_kernel<EW_OP_MUL, std::int16_t, A, B>;
}

// Null if there is none. `op` is the job's, with > and >= already turned into < and <=.
inline EigenKernel find_kernel(const ew_job& job, int op) {
  if (job.out->type == EW_TYPE_S16 && job.b != nullptr) {
    const bool narrow_a = job.a->type == EW_TYPE_U8, narrow_b = job.b->type == EW_TYPE_U8;
    if (narrow_a && narrow_b) return widening_kernel<std::uint8_t, std::uint8_t>(op);
    if (narrow_a) return widening_kernel<std::uint8_t, std::int16_t>(op);
    if (narrow_b) return widening_kernel<std::int16_t, std::uint8_t>(op);
  }
  switch (job.a->type) {
    case EW_TYPE_F32: return kernel_of<float>(op);
    case EW_TYPE_F16: return kernel_of<Eigen::half>(op);
    case EW_TYPE_S8: return kernel_of<std::int8_t>(op);
    case EW_TYPE_U8: return kernel_of<std::uint8_t>(op);
    case EW_TYPE_S16: return kernel_of<std::int16_t>(op);
    case EW_TYPE_U16: return kernel_of<std::uint16_t>(op);
    case EW_TYPE_S32: return kernel_of<std::int32_t>(op);
    case EW_TYPE_U32: return kernel_of<std::uint32_t>(op);
    default: return nullptr;
  }
}

}  // namespace ew::adapter
