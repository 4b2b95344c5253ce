// Which step serves each cell and method. This file is compiled once for each target, and exports
// only `kTarget`.

#include <tuple>
#include <utility>

#include "kernels/ops/bytes.hpp"
#include "kernels/ops/compare.hpp"
#include "kernels/ops/floats.hpp"
#include "kernels/ops/integers.hpp"
#include "kernels/ops/quantized/estimate.hpp"
#include "kernels/ops/quantized/fixed_point.hpp"
#include "kernels/ops/quantized/proven.hpp"
#include "kernels/ops/quantized/ratio.hpp"
#include "kernels/ops/quantized/wide.hpp"

#ifdef EW_HAS_LONG_MULTIPLY_ADD
#include "kernels/ops/quantized/digits.hpp"
#endif

namespace ew::cpu::EW_TARGET {
namespace {

// In the order of `Type`.
template <Type type>
using Stored = std::tuple_element_t<static_cast<std::size_t>(info(type).storage),
                                    std::tuple<f32, Half, s8, u8, s16, u16, s32, u32>>;

#if defined(EW_SIMD_SVE) || defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
using ExactHalf = f16;
#else
using ExactHalf = Half;
#endif

// An extension's target holds only the kernels that the extension improves.
constexpr bool in_this_target([[maybe_unused]] const Cell& cell, [[maybe_unused]] Method method) {
#if defined(EW_SIMD_NEON) && defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
  return cell.a() == Type::f16 && !is_approximate(cell) && cell.op != Op::neg && cell.op != Op::abs;
#elif defined(__AVX512VBMI__)
  return method == kTable;
#elif defined(__AVX512VNNI__)
  return (method == kFixedPoint && is_sum(cell.op)) || method == kFixedTies ||
         (method == kRatio && cell.a() != Type::qsymm16);
#else
  return true;
#endif
}

template <Cell cell>
constexpr const Kernel* float_kernel() {
  constexpr Op kOp = cell.op;
  using T = std::conditional_t<cell.a() == Type::f16 && !is_approximate(cell), ExactHalf,
                               Stored<cell.a()>>;
  using Lane = std::conditional_t<OneOf<T, Half>, f32, T>;
  if constexpr (is_comparison(kOp))
    return &kKernel<Comparison<kOp, Lane, T>>;
  else if constexpr (kOp == Op::neg || kOp == Op::abs)
    return &kKernel<FloatSign<kOp, Unsigned<T>>>;
  else if constexpr (is_unary(kOp))
    return &kKernel<FloatUnary<kOp, Lane, T>>;
  else
    return &kKernel<FloatBinary<kOp, Lane, T>>;
}

// Whether signed and unsigned cells give the same bits, and so can share a kernel.
constexpr bool blind_to_sign(const Cell& cell) {
  const Op op = cell.op;
  if (op == Op::equal || op == Op::not_equal) return true;
  return cell.overflow == Overflow::wrap && !is_widening(cell) &&
         (op == Op::add || op == Op::sub || op == Op::mul || op == Op::squared_diff);
}

template <Cell cell, Type type>
using Integer = std::conditional_t<blind_to_sign(cell), Unsigned<Stored<type>>, Stored<type>>;

template <Cell cell>
constexpr const Kernel* integer_kernel() {
  constexpr Op kOp = cell.op;
  using A = Integer<cell, cell.a()>;
  if constexpr (is_comparison(kOp))
    return &kKernel<Comparison<kOp, A, A>>;
  else if constexpr (is_unary(kOp))
    return &kKernel<IntegerUnary<kOp, cell.overflow, A>>;
  else
    return &kKernel<
        IntegerBinary<kOp, cell.overflow, A, Integer<cell, cell.b()>, Integer<cell, cell.out>>>;
}

template <Op op, class T, Method method>
constexpr const Kernel* sum_kernel() {
  if constexpr (sizeof(T) == 2)
    return method == kFixedPoint ? &kKernel<ByWideFixedPoint<op>> : nullptr;
  else if constexpr (method == kFixedPoint)
    return &kKernel<ByFixedPoint<op, T>>;
  else if constexpr (method == kFixedTies)
    return &kKernel<ByFixedTies<T>>;
#ifdef EW_HAS_LONG_MULTIPLY_ADD
  else if constexpr (method == kDigits)
    return &kKernel<ByDigits<op, T>>;
#endif
  else
    return nullptr;
}

template <Cell cell, Method method>
constexpr const Kernel* quantized_kernel() {
  constexpr Op kOp = cell.op;
  using T = Stored<cell.a()>;
  constexpr bool kWide = sizeof(T) == 2;
  if constexpr (is_unary(kOp))
    return method == kTable ? &kKernel<ByTable> : nullptr;
  else if constexpr (is_comparison(kOp))
    return method == kRatio ? &kKernel<ByRatio<kOp, T>> : nullptr;
  else if constexpr (method == kRecipe)
    return &kKernel<ByRecipe<kOp, T>>;
  else if constexpr (is_sum(kOp))
    return sum_kernel<kOp, T, method>();
  else if constexpr (method == kEstimate && kWide)
    return &kKernel<ByEstimate<kOp>>;
  else if constexpr (method == kEstimate)
    return &kKernel<ByScaledEstimate<kOp, T>>;
  else if constexpr (kOp == Op::mul && kWide && method == kFixedPoint)
    return &kKernel<ByWideFixedPoint<kOp>>;
  else if constexpr (kOp == Op::mul && !kWide && (method == kProven || method == kProvenFused))
    return &kKernel<ByProvenProduct<T, method == kProvenFused>>;
  else if constexpr ((kOp == Op::min || kOp == Op::max) && !kWide && method == kProven)
    return &kKernel<ByProvenChoice<kOp, T>>;
  else
    return nullptr;
}

template <Cell cell, Method method>
constexpr const Kernel* kernel_for() {
  if constexpr (!in_this_target(cell, method) || is_quantized(cell.a()) == (method == kPlain))
    return nullptr;
  else if constexpr (is_float(cell.a()))
    return float_kernel<cell>();
  else if constexpr (is_integer(cell.a()))
    return integer_kernel<cell>();
  else
    return quantized_kernel<cell, method>();
}

template <std::size_t cell, std::size_t... method>
constexpr void add_methods(Target& target, std::index_sequence<method...>) {
  ((target.kernels[cell][method] = kernel_for<kCells[cell], static_cast<Method>(method)>()), ...);
}

std::size_t vector_bytes() { return lanes<u8>(); }

template <std::size_t... cell>
constexpr Target make_target(std::index_sequence<cell...>) {
  Target target{vector_bytes,   {}, {repeat<u8>, repeat<u16>, repeat<u32>}, kBypass, kLookupIsFast,
                kFractionIsFast};
  // A list, not a fold: Clang limits how deep an expression may nest.
  [[maybe_unused]] const bool added[] = {
      (add_methods<cell>(target, std::make_index_sequence<kMethodCount>()), true)...};
  return target;
}

}  // namespace

extern constinit const Target kTarget = make_target(std::make_index_sequence<kCellCount>());

}  // namespace ew::cpu::EW_TARGET
