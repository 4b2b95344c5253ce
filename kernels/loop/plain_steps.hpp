// The steps of the float, integer and bool cells, which only call the op's arithmetic.
#pragma once

#include "kernels/loop/loop.hpp"
#include "kernels/ops/op_list.hpp"

namespace ew::cpu::EW_TARGET {

// The type of a step's second input: `T`, or void if the op is unary.
template <Op op, class T>
using SecondInput = std::conditional_t<is_unary(op), void, T>;

// `T` is the type that the loop loads and stores, and `Stored` the one that the bits stand for.
template <Op op, class Lane, class T, class Stored = T>
struct FloatStep : VectorStep<Lane, T, SecondInput<op, T>, T, has_flag(op, kApproximate),
                              Arithmetic<op>::kFloatsAreLong ? 1 : 4> {
  // `pow` does most of its work in f64.
  static constexpr bool kScalar = kIsNeon32 && op == Op::pow;

  template <class... V>
  Vec<Lane> operator()(V... inputs) const {
    return Arithmetic<op>::template floats<Stored>(inputs...);
  }
};

// An op that has an `alpha` gets it as its second operand.
template <class S>
struct AlphaStep : S {
  using Params = f32;
  explicit AlphaStep(f32 given) : alpha(static_cast<typename S::Lane>(given)) {}

  template <class V>
  V operator()(V a) const {
    return S::operator()(a, splat(alpha));
  }

  const typename S::Lane alpha;
};

// Runs an f32 step on a whole vector of bf16. Each 32-bit lane holds two elements, which a shift
// and a mask take apart, so no lane has to move.
template <class S, bool rounds>
struct BFloatPairStep
    : VectorStep<u16, u16, std::conditional_t<std::is_void_v<typename S::B>, void, u16>, u16,
                 S::kComputeBound, S::kComputeBound ? 1 : 4> {
  // The step's own parameters are passed on as bytes.
  using Params = u8;
  explicit BFloatPairStep(const u8& given) : step(make_step<S>(&given)) {}

  template <class... V>
  Vec<u16> operator()(V... inputs) const {
    const auto finish = [](Vec<f32> v) { return rounds ? round_upper_halves(v) : as<u32>(v); };
    const Vec<u32> even = finish(step(as<f32>(shift_left(as<u32>(inputs), 16))...));
    const Vec<u32> odd = finish(step(as<f32>(upper_halves(as<u32>(inputs)))...));
    return as<u16>(bit_or(upper_halves(odd), shift_right(even, 16)));
  }

  const S step;
};

// A widening cell loads its u8 inputs into s16 lanes, and from there on it is the s16 op.
template <Op op, Overflow policy, class A, class B, class Out>
struct IntegerStep
    : VectorStep<Out, A, SecondInput<op, B>, Out, Arithmetic<op>::kIntegersAreComputeBound> {
  static constexpr bool kScalar = sizeof(Out) == 8 && is_scalar_in_s64(op, policy);

  template <class... V>
  Vec<Out> operator()(V... inputs) const {
    return Arithmetic<op>::template integers<policy>(inputs...);
  }
};

template <Op op>
struct BoolStep : VectorStep<u8, u8, SecondInput<op, u8>, u8, false> {
  template <class... V>
  Vec<u8> operator()(V... inputs) const {
    return Arithmetic<op>::booleans(inputs...);
  }
};

// `select` only moves bits, so all the types of one size share a step. Only bool has its own.
template <class T, bool is_bool = false>
struct SelectStep : VectorStep<std::conditional_t<sizeof(T) == 8, u32, T>, T, T, T, false> {
  static constexpr bool kTakesCondition = true;

  template <class V, class C>
  V operator()(V a, V b, C condition) const {
    const auto is_false = eq(condition, splat_as<C>(0));
    if constexpr (OneOf<V, Words>) {
      return make_words(select(is_false, low_words(b), low_words(a)),
                        select(is_false, high_words(b), high_words(a)));
    } else {
      return is_bool ? zero_or_one(select(is_false, b, a)) : select(is_false, b, a);
    }
  }
};

template <Op op, class Lane, class T>
struct ComparisonStep : MaskStep<Lane, T> {
  auto operator()(Vec<Lane> a, Vec<Lane> b) const { return Arithmetic<op>::compare(a, b); }
};

}  // namespace ew::cpu::EW_TARGET
