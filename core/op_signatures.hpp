// Each op's signature: its name, its inputs and the types that it takes. The libraries need this
// much to validate an operation. All else that the harness knows of an op is in reference/ops/.
#pragma once

#include <array>
#include <initializer_list>
#include <string_view>

#include "ew/types.hpp"

namespace ew {

class TypeSet {
 public:
  constexpr TypeSet(std::initializer_list<Type> types) {
    for (const Type type : types) bits_ |= 1U << static_cast<unsigned>(type);
  }
  constexpr bool has(Type type) const { return ((bits_ >> static_cast<unsigned>(type)) & 1U) != 0; }
  constexpr TypeSet operator|(TypeSet other) const {
    other.bits_ |= bits_;
    return other;
  }
  constexpr TypeSet without(TypeSet other) const {
    other.bits_ = bits_ & ~other.bits_;
    return other;
  }

 private:
  unsigned bits_ = 0;
};

inline constexpr TypeSet kFloats = {Type::f32, Type::f16, Type::bf16};
inline constexpr TypeSet kSignedIntegers = {Type::s8, Type::s16, Type::s32, Type::s64};
inline constexpr TypeSet kUnsignedIntegers = {Type::u8, Type::u16, Type::u32};
inline constexpr TypeSet kQuantized8 = {Type::qasymm8, Type::qasymm8_signed};
inline constexpr TypeSet kQuantized = kQuantized8 | TypeSet{Type::qsymm16};
inline constexpr TypeSet kIntegers = kSignedIntegers | kUnsignedIntegers;
inline constexpr TypeSet kBoolean = {Type::boolean};
inline constexpr TypeSet kNumbers = kFloats | kIntegers | kQuantized;

enum SignatureFlag : unsigned {
  kOverflows = 1U,    // Its integer cells come in both overflow policies.
  kWidens = 2U,       // It also takes u8 and s16 inputs into s16.
  kCompares = 4U,     // Its output is u8: 255 or 0.
  kApproximate = 8U,  // Its float cells are judged in ULP.
  kClamps = 16U,      // It takes bounds on its result.
  kHasAlpha = 32U,
};

struct OpSignature {
  Op op;
  std::string_view name;
  std::size_t inputs;
  TypeSet types;
  unsigned flags;
};

// In the order of `Op`.
inline constexpr auto kOps = std::to_array<OpSignature>({
    {Op::add, "add", 2, kNumbers, kOverflows | kWidens | kClamps},
    {Op::sub, "sub", 2, kNumbers, kOverflows | kWidens | kClamps},
    {Op::mul, "mul", 2, kNumbers, kOverflows | kWidens | kClamps},
    {Op::div, "div", 2, kNumbers, kOverflows | kClamps},
    {Op::min, "min", 2, kNumbers, 0},
    {Op::max, "max", 2, kNumbers, 0},
    {Op::squared_diff, "squared_diff", 2, kNumbers.without({Type::s64}), kOverflows},
    {Op::prelu, "prelu", 2, kNumbers.without(kUnsignedIntegers | TypeSet{Type::s64}), kOverflows},
    {Op::pow, "pow", 2, kFloats, kApproximate},
    {Op::equal, "equal", 2, kNumbers, kCompares},
    {Op::not_equal, "not_equal", 2, kNumbers, kCompares},
    {Op::greater, "greater", 2, kNumbers, kCompares},
    {Op::greater_equal, "greater_equal", 2, kNumbers, kCompares},
    {Op::less, "less", 2, kNumbers, kCompares},
    {Op::less_equal, "less_equal", 2, kNumbers, kCompares},
    {Op::rsqrt, "rsqrt", 1, kFloats | kQuantized8, kApproximate},
    {Op::exp, "exp", 1, kFloats | kQuantized8, kApproximate},
    {Op::log, "log", 1, kFloats | kQuantized8, kApproximate},
    {Op::sin, "sin", 1, kFloats | kQuantized8, kApproximate},
    {Op::round, "round", 1, kFloats | kQuantized8, 0},
    {Op::neg, "neg", 1, kFloats | kSignedIntegers | kQuantized8, kOverflows},
    {Op::abs, "abs", 1, kFloats | kSignedIntegers | kQuantized8, kOverflows},
    {Op::relu, "relu", 1, kFloats | kSignedIntegers | kQuantized, 0},
    {Op::clamp, "clamp", 1, kNumbers, kClamps},
    {Op::leaky_relu, "leaky_relu", 1, kFloats | kQuantized8, kHasAlpha},
    {Op::sqrt, "sqrt", 1, kFloats | kQuantized8, 0},
    {Op::square, "square", 1, kFloats | kQuantized8, 0},
    {Op::reciprocal, "reciprocal", 1, kFloats | kQuantized8, 0},
    {Op::floor, "floor", 1, kFloats | kQuantized8, 0},
    {Op::ceil, "ceil", 1, kFloats | kQuantized8, 0},
    {Op::copysign, "copysign", 2, kFloats, 0},
    {Op::bit_and, "and", 2, kIntegers | kBoolean, 0},
    {Op::bit_or, "or", 2, kIntegers | kBoolean, 0},
    {Op::bit_xor, "xor", 2, kIntegers | kBoolean, 0},
    {Op::bit_not, "not", 1, kIntegers | kBoolean, 0},
    {Op::select, "select", 3, kFloats | kIntegers | kBoolean, 0},
    {Op::cast, "cast", 1, kNumbers | kBoolean, kOverflows},
    {Op::cos, "cos", 1, kFloats | kQuantized8, kApproximate},
    {Op::atan, "atan", 1, kFloats | kQuantized8, kApproximate},
    {Op::tanh, "tanh", 1, kFloats | kQuantized8, kApproximate},
    {Op::erf, "erf", 1, kFloats | kQuantized8, kApproximate},
    {Op::sigmoid, "sigmoid", 1, kFloats | kQuantized8, kApproximate},
    {Op::silu, "silu", 1, kFloats | kQuantized8, kApproximate},
    {Op::gelu, "gelu", 1, kFloats | kQuantized8, kApproximate},
    {Op::gelu_tanh, "gelu_tanh", 1, kFloats | kQuantized8, kApproximate},
    {Op::elu, "elu", 1, kFloats | kQuantized8, kApproximate | kHasAlpha},
    {Op::softplus, "softplus", 1, kFloats | kQuantized8, kApproximate},
    {Op::hard_swish, "hard_swish", 1, kFloats | kQuantized8, kApproximate},
});

constexpr const OpSignature& signature(Op op) { return kOps[static_cast<std::size_t>(op)]; }

constexpr bool has_flag(Op op, SignatureFlag flag) { return (signature(op).flags & flag) != 0; }
constexpr bool is_unary(Op op) { return signature(op).inputs == 1; }
constexpr bool is_comparison(Op op) { return has_flag(op, kCompares); }

}  // namespace ew
