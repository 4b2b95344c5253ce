// The ops that the CPU kernels implement. An op or a type that is not listed here has no kernel,
// and `Operator::configure` declines it.
#pragma once

#include "kernels/ops/arithmetic.hpp"
#include "kernels/ops/comparisons.hpp"
#include "kernels/ops/logic.hpp"
#include "kernels/ops/math/activations.hpp"
#include "kernels/ops/math/atan.hpp"
#include "kernels/ops/math/erf.hpp"
#include "kernels/ops/math/exp.hpp"
#include "kernels/ops/math/log.hpp"
#include "kernels/ops/math/pow.hpp"
#include "kernels/ops/math/rsqrt.hpp"
#include "kernels/ops/math/sin.hpp"
#include "kernels/ops/math/tanh.hpp"
#include "kernels/ops/rectifiers.hpp"

namespace ew::cpu::EW_TARGET {

// An op, the struct that holds its arithmetic (see op_defaults.hpp), and the input types it serves.
template <Op op, class Struct>
struct Listed {
  using Arithmetic = Struct;
  TypeSet types;
};

template <class... Entries>
struct OpList : Entries... {
  constexpr OpList(Entries... entries) : Entries(entries)... {}
};

inline constexpr OpList kOpList = {
    Listed<Op::add, Add>{kNumbers},
    Listed<Op::sub, Sub>{kNumbers},
    Listed<Op::mul, Mul>{kNumbers},
    Listed<Op::div, Div>{kNumbers},
    Listed<Op::min, Min>{kNumbers},
    Listed<Op::max, Max>{kNumbers},
    Listed<Op::squared_diff, SquaredDiff>{kNumbers},
    Listed<Op::prelu, Prelu>{kFloats | kSignedIntegers | kQuantized},
    Listed<Op::pow, Pow>{kFloats},
    Listed<Op::equal, Equal>{kNumbers},
    Listed<Op::not_equal, NotEqual>{kNumbers},
    Listed<Op::greater, Greater>{kNumbers},
    Listed<Op::greater_equal, GreaterEqual>{kNumbers},
    Listed<Op::less, Less>{kNumbers},
    Listed<Op::less_equal, LessEqual>{kNumbers},
    Listed<Op::rsqrt, Rsqrt>{kFloats | kQuantized8},
    Listed<Op::exp, Exp>{kFloats | kQuantized8},
    Listed<Op::log, Log>{kFloats | kQuantized8},
    Listed<Op::sin, Sin>{kFloats | kQuantized8},
    Listed<Op::round, Round>{kFloats | kQuantized8},
    Listed<Op::neg, Neg>{kFloats | kSignedIntegers | kQuantized8},
    Listed<Op::abs, Abs>{kFloats | kSignedIntegers | kQuantized8},
    Listed<Op::relu, Relu>{kFloats | kSignedIntegers | kQuantized},
    Listed<Op::clamp, Identity>{kNumbers},
    Listed<Op::leaky_relu, LeakyRelu>{kFloats | kQuantized8},
    Listed<Op::sqrt, Sqrt>{kFloats | kQuantized8},
    Listed<Op::square, Square>{kFloats | kQuantized8},
    Listed<Op::reciprocal, Reciprocal>{kFloats | kQuantized8},
    Listed<Op::floor, Floor>{kFloats | kQuantized8},
    Listed<Op::ceil, Ceil>{kFloats | kQuantized8},
    Listed<Op::copysign, CopySign>{kFloats},
    Listed<Op::bit_and, And>{kIntegers | kBoolean},
    Listed<Op::bit_or, Or>{kIntegers | kBoolean},
    Listed<Op::bit_xor, Xor>{kIntegers | kBoolean},
    Listed<Op::bit_not, Not>{kIntegers | kBoolean},
    // These two have steps of their own, in loop/plain_steps.hpp and ops/casts.hpp.
    Listed<Op::select, Identity>{kFloats | kIntegers | kBoolean},
    Listed<Op::cast, Identity>{kNumbers | kBoolean},
    Listed<Op::cos, Cos>{kFloats | kQuantized8},
    Listed<Op::atan, Atan>{kFloats | kQuantized8},
    Listed<Op::tanh, Tanh>{kFloats | kQuantized8},
    Listed<Op::erf, Erf>{kFloats | kQuantized8},
    Listed<Op::sigmoid, Sigmoid>{kFloats | kQuantized8},
    Listed<Op::silu, Silu>{kFloats | kQuantized8},
    Listed<Op::gelu, Gelu>{kFloats | kQuantized8},
    Listed<Op::gelu_tanh, GeluTanh>{kFloats | kQuantized8},
    Listed<Op::elu, Elu>{kFloats | kQuantized8},
    Listed<Op::softplus, Softplus>{kFloats | kQuantized8},
    Listed<Op::hard_swish, HardSwish>{kFloats | kQuantized8},
};

// Finds the op's entry in the list, by deducing which base class of the list has that op.
template <Op op, class Struct>
constexpr Listed<op, Struct> entry_of(const Listed<op, Struct>& entry) {
  return entry;
}

template <Op op>
concept IsListed = requires { entry_of<op>(kOpList); };

template <Op op>
using Arithmetic = typename decltype(entry_of<op>(kOpList))::Arithmetic;

}  // namespace ew::cpu::EW_TARGET
