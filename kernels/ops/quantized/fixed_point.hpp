// 8-bit quantized add and sub in 32-bit fixed point. quantized/fixed_point.cpp works out the
// parameters.
#pragma once

#include "kernels/ops/quantized/f64.hpp"
#include "kernels/ops/quantized/fixed_point_sums.hpp"

namespace ew::cpu::EW_TARGET {

// Calls `use(u0, u1, v0, v1)` with the two sides of a and the two sides of b in 16-bit lanes. Each
// code is counted from the lowest code of its type, so it is from 0 to 255.
template <class V, class Use>
auto with_wide_codes(V a, V b, Use use) {
  const auto from_lowest = [](V codes) {
    return as<u8>(bit_xor(codes, splat(kLowest<LaneOf<V>>)));
  };
  return use(widen(from_lowest(a), kLeft), widen(from_lowest(a), kRight),
             widen(from_lowest(b), kLeft), widen(from_lowest(b), kRight));
}

// Returns the integer parts of the four sums as codes. If any lane is too near a tie, it computes
// the whole vector again from a and b in f64.
template <Op op, class T>
Vec<T> round_or_recompute(TieGuard guard, Vec<s32> s0, Vec<s32> s1, Vec<s32> s2, Vec<s32> s3,
                          Vec<T> a, Vec<T> b, const Quantizations& quant) {
  if (any_in_window(guard, s0, s1, s2, s3)) [[unlikely]]
    return compute_in_f64<op, T>(a, b, quant);
  return narrow<T>(whole_parts(guard, s0, s1), whole_parts(guard, s2, s3));
}

template <Op op, class T>
struct FixedPointStep : VectorStep<T, T, T, T, true> {
  using Params = FixedPointParams;
  explicit FixedPointStep(const FixedPointParams& given)
      : sum(given.sum), guard(given.guard), quant(given.quant) {}

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      return round_or_recompute<op, T>(
          guard, weighted_sum(sum, u0, v0, kLeft), weighted_sum(sum, u0, v0, kRight),
          weighted_sum(sum, u1, v1, kLeft), weighted_sum(sum, u1, v1, kRight), a, b, quant);
    });
  }

  const SumWeights sum;
  const TieGuard guard;
  const Quantizations& quant;
};

// Returns a mask of the lanes whose exact result rounds to n - 1 and not to n, which holds only for
// those in the guard's window. There the exact distance from the tie is small, so 16-bit arithmetic
// that wraps still gives all of it.
inline auto rounds_down(const ExactTies& ties, Vec<u16> u, Vec<u16> v, Vec<u16> n) {
  Vec<u16> excess = add(splat(ties.excess.bias), mul(u, splat(ties.excess.a)));
  excess = sub(add(excess, mul(v, splat(ties.excess.b))), mul(n, splat(ties.excess.out)));
  const Vec<u16> tie_down =
      min(bit_and(add(n, splat(ties.down.offset)), splat(ties.down.mask)), splat<u16>(1));
  return lt(as<s16>(excess), as<s16>(tie_down));
}

// This step is for scales that make ties so common that most vectors would be recomputed. It
// decides every tie in integers, with no branch.
template <class T>
struct ExactTiesStep : VectorStep<T, T, T, T, true> {
  using Params = FixedPointParams;
  explicit ExactTiesStep(const FixedPointParams& given) : params(given) {}

  Vec<s16> round_exactly(Vec<u16> u, Vec<u16> v) const {
    const Vec<s32> left = weighted_sum(params.sum, u, v, kLeft);
    const Vec<s32> right = weighted_sum(params.sum, u, v, kRight);
    const Vec<u16> n = as<u16>(whole_parts(params.guard, left, right));
    const auto down = both(in_window(params.guard, left, right), rounds_down(params.ties, u, v, n));
    return as<s16>(select(down, sub(n, splat<u16>(1)), n));
  }

  Vec<T> operator()(Vec<T> a, Vec<T> b) const {
    return with_wide_codes(a, b, [&](Vec<u16> u0, Vec<u16> u1, Vec<u16> v0, Vec<u16> v1) {
      return narrow<T>(round_exactly(u0, v0), round_exactly(u1, v1));
    });
  }

  const FixedPointParams params;
};

}  // namespace ew::cpu::EW_TARGET
