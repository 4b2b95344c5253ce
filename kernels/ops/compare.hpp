// Comparisons of floats and integers.
#pragma once

#include "kernels/ops/loop.hpp"

namespace ew::cpu::EW_TARGET {

template <Op op, class V>
auto compare(V a, V b) {
  if constexpr (op == Op::equal)
    return eq(a, b);
  else if constexpr (op == Op::not_equal)
    return ne(a, b);
  else if constexpr (op == Op::greater)
    return lt(b, a);
  else if constexpr (op == Op::greater_equal)
    return le(b, a);
  else if constexpr (op == Op::less)
    return lt(a, b);
  else if constexpr (op == Op::less_equal)
    return le(a, b);
}

template <Op op, class Lane, class T>
struct Comparison : MaskStep<Lane, T> {
  auto operator()(Vec<Lane> a, Vec<Lane> b) const { return compare<op>(a, b); }
};

}  // namespace ew::cpu::EW_TARGET
