// The steps of the float and integer cells, which only call the op's arithmetic.
#pragma once

#include "kernels/loop/loop.hpp"
#include "kernels/ops/op_list.hpp"

namespace ew::cpu::EW_TARGET {

// The type of a step's second input: `T`, or void if the op is unary.
template <Op op, class T>
using SecondInput = std::conditional_t<is_unary(op), void, T>;

// The approximate ops are bound by arithmetic. The unary ones still gain from being unrolled.
template <Op op, class Lane, class T>
struct FloatStep : VectorStep<Lane, T, SecondInput<op, T>, T, has_flag(op, kApproximate),
                              has_flag(op, kApproximate) && !is_unary(op) ? 1 : 4> {
  template <class... V>
  Vec<Lane> operator()(V... inputs) const {
    return Arithmetic<op>::template floats<T>(inputs...);
  }
};

// A widening cell loads its u8 inputs into s16 lanes, and from there on it is the s16 op.
template <Op op, Overflow policy, class A, class B, class Out>
struct IntegerStep
    : VectorStep<Out, A, SecondInput<op, B>, Out, Arithmetic<op>::kIntegersAreComputeBound> {
  template <class... V>
  Vec<Out> operator()(V... inputs) const {
    return Arithmetic<op>::template integers<policy>(inputs...);
  }
};

template <Op op, class Lane, class T>
struct ComparisonStep : MaskStep<Lane, T> {
  auto operator()(Vec<Lane> a, Vec<Lane> b) const { return Arithmetic<op>::compare(a, b); }
};

}  // namespace ew::cpu::EW_TARGET
