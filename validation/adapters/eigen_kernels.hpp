// Eigen's array expressions, and the loops over rows that evaluate them.
#pragma once

#include <Eigen/Core>
#include <type_traits>
#include <unsupported/Eigen/SpecialFunctions>

#include "validation/adapters/adapter.hpp"

namespace ew::adapter {

// Rows of the output. Along a row each input is contiguous or constant, and one is contiguous.
struct Block {
  const ew_job& job;
  Pointers first;
  Axis row, rows;
};

// The block is a copy, so that the compiler knows that no store to the output changes it.
using EigenKernel = void (*)(Block);

template <class T>
using Vector = Eigen::Array<T, Eigen::Dynamic, 1>;

template <class T>
auto input_row(const void* first, std::int64_t offset, Eigen::Index length) {
  return Eigen::Map<const Vector<T>>(static_cast<const T*>(first) + offset, length);
}

template <class T>
auto output_row(const Block& block, std::int64_t index) {
  return Eigen::Map<Vector<T>>(static_cast<T*>(block.first.out) + index * block.rows.out,
                               block.row.extent);
}

template <int op, class X, class Y>
auto binary_expression(const X& x, const Y& y) {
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
  if constexpr (op == EW_OP_AND) return x && y;
  if constexpr (op == EW_OP_OR) return x || y;
  if constexpr (op == EW_OP_XOR) return x != y;
  // clang-format on
}

template <class X>
auto clamped(const X& x, const ew_job& job) {
  using T = typename X::Scalar;
  const auto bound = [&](double real, std::int64_t whole) {
    if constexpr (std::is_integral_v<T>) {
      return Vector<T>::Constant(x.size(), static_cast<T>(whole));
    } else {
      return Vector<T>::Constant(x.size(), static_cast<T>(static_cast<float>(real)));
    }
  };
  return binary_expression<EW_OP_MIN>(
      binary_expression<EW_OP_MAX>(x, bound(job.low, job.low_element)),
      bound(job.high, job.high_element));
}

template <int op, class Out, class X>
auto unary_expression(const X& x, const ew_job& job) {
  using T = typename X::Scalar;
  const auto constant = [&](float value) {
    return Vector<T>::Constant(x.size(), static_cast<T>(value));
  };
  // clang-format off
  if constexpr (op == EW_OP_RSQRT) return x.rsqrt();
  if constexpr (op == EW_OP_EXP) return x.exp();
  if constexpr (op == EW_OP_LOG) return x.log();
  if constexpr (op == EW_OP_SIN) return x.sin();
  if constexpr (op == EW_OP_ROUND) return x.rint();
  if constexpr (op == EW_OP_NEG) return -x;
  if constexpr (op == EW_OP_ABS) return x.abs();
  if constexpr (op == EW_OP_RELU) return binary_expression<EW_OP_MAX>(x, constant(0));
  if constexpr (op == EW_OP_CLAMP) return clamped(x, job);
  if constexpr (op == EW_OP_LEAKY_RELU) return binary_expression<EW_OP_PRELU>(x, constant(job.alpha));
  if constexpr (op == EW_OP_SQRT) return x.sqrt();
  if constexpr (op == EW_OP_SQUARE) return x.square();
  if constexpr (op == EW_OP_RECIPROCAL) return x.inverse();
  if constexpr (op == EW_OP_FLOOR) return x.floor();
  if constexpr (op == EW_OP_CEIL) return x.ceil();
  if constexpr (op == EW_OP_NOT) return !x;
  if constexpr (op == EW_OP_CAST) return x.template cast<Out>();
  if constexpr (op == EW_OP_COS) return x.cos();
  if constexpr (op == EW_OP_ATAN) return x.atan();
  if constexpr (op == EW_OP_TANH) return x.tanh();
  if constexpr (op == EW_OP_ERF) return x.erf();
  if constexpr (op == EW_OP_SIGMOID) return x.logistic();
  if constexpr (op == EW_OP_ELU) return (x < T(0)).select(constant(job.alpha) * x.expm1(), x);
  if constexpr (op == EW_OP_SOFTPLUS) return binary_expression<EW_OP_MAX>(x, constant(0)) + (-x.abs()).exp().log1p();
  // clang-format on
}

template <int op, class T, class Out = T>
void unary_kernel(const Block block) {
  for (std::int64_t i = 0; i < block.rows.extent; ++i) {
    const auto x = input_row<T>(block.first.a, i * block.rows.a, block.row.extent);
    output_row<Out>(block, i) = unary_expression<op, Out>(x, block.job);
  }
}

// Inputs of types A and B, computed in T. Row by row is also how Eigen runs colwise().
template <int op, class T, class A = T, class B = T, bool kClamps = false>
void binary_kernel(const Block block) {
  using Out = std::conditional_t<op >= EW_OP_EQUAL && op <= EW_OP_LESS_EQUAL, bool, T>;
  const Eigen::Index n = block.row.extent;
  const auto constant = [n](auto value) { return Vector<T>::Constant(n, static_cast<T>(value)); };
  const auto result = [&](const auto& x, const auto& y) {
    if constexpr (kClamps) {
      return clamped(binary_expression<op>(x, y), block.job);
    } else {
      return binary_expression<op>(x, y);
    }
  };
  for (std::int64_t i = 0; i < block.rows.extent; ++i) {
    auto out = output_row<Out>(block, i);
    const auto x = input_row<A>(block.first.a, i * block.rows.a, n);
    const auto y = input_row<B>(block.first.b, i * block.rows.b, n);
    if (block.row.a == 0) {
      out = result(constant(x[0]), y.template cast<T>());
    } else if (block.row.b == 0) {
      out = result(x.template cast<T>(), constant(y[0]));
    } else {
      out = result(x.template cast<T>(), y.template cast<T>());
    }
  }
}

// The condition is contiguous along a row.
template <class T>
void select_kernel(const Block block) {
  const Eigen::Index n = block.row.extent;
  for (std::int64_t i = 0; i < block.rows.extent; ++i) {
    auto out = output_row<T>(block, i);
    const auto x = input_row<T>(block.first.a, i * block.rows.a, n);
    const auto y = input_row<T>(block.first.b, i * block.rows.b, n);
    const auto condition = input_row<bool>(block.first.c, i * block.rows.c, n);
    if (block.row.a == 0 && block.row.b == 0) {
      out = condition.select(Vector<T>::Constant(n, x[0]), y[0]);
    } else if (block.row.a == 0) {
      out = condition.select(x[0], y);
    } else if (block.row.b == 0) {
      out = condition.select(x, y[0]);
    } else {
      out = condition.select(x, y);
    }
  }
}

}  // namespace ew::adapter
