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

#ifdef EW_HAS_SIGN_MASKS
// The answer as each lane's top bit. Neoverse V2 makes one predicate a cycle, but four of these.
template <Op op, Integers V>
auto compare(V a, V b) {
  using U = Unsigned<LaneOf<V>>;
  constexpr U kTopBit = kHighest<U> / 2 + 1;
  if constexpr (op == Op::equal)
    return sub_sat(splat(kTopBit), as<U>(bit_xor(a, b)));
  else if constexpr (op == Op::not_equal)
    return add_sat(splat<U>(kTopBit - 1), as<U>(bit_xor(a, b)));
  else if constexpr (op == Op::greater)
    return as<U>(half_difference(b, a));
  else if constexpr (op == Op::less)
    return as<U>(half_difference(a, b));
  else
    return bit_xor(compare<(op == Op::less_equal ? Op::greater : Op::less)>(a, b), splat(kTopBit));
}
#endif

template <Op op, class Lane, class T>
struct Comparison : MaskStep<Lane, T> {
  auto operator()(Vec<Lane> a, Vec<Lane> b) const { return compare<op>(a, b); }
};

}  // namespace ew::cpu::EW_TARGET
