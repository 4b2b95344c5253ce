// Builds a target's table of kernels, by giving each listed cell and each of its methods a step.
// This file is compiled once for each target, and exports only `kTarget`.

#include <tuple>
#include <utility>

#include "kernels/loop/byte_moves.hpp"
#include "kernels/loop/clamped_step.hpp"
#include "kernels/loop/plain_steps.hpp"
#include "kernels/loop/transpose.hpp"
#include "kernels/neon32_limits.hpp"
#include "kernels/ops/quantized/estimate.hpp"
#include "kernels/ops/quantized/fixed_point.hpp"
#include "kernels/ops/quantized/fixed_point16.hpp"
#include "kernels/ops/quantized/requantize.hpp"
#include "kernels/ops/quantized/scale_ratio.hpp"
#include "kernels/ops/quantized/slopes.hpp"
#include "kernels/ops/quantized/table.hpp"
#include "kernels/ops/quantized/verified_multiplier.hpp"

#ifdef EW_HAS_LONG_MULTIPLY_ADD
#include "kernels/ops/quantized/long_multiply.hpp"
#endif

namespace ew::cpu::EW_TARGET {
namespace {

// The C++ type of each `Type`'s elements, in the order of the enum.
using StorageTypes =
    std::tuple<f32, Half, s8, u8, s16, u16, s32, u32, u8, s8, s16, BFloat, s64, bool>;

template <Type type>
using Stored = std::tuple_element_t<static_cast<std::size_t>(type), StorageTypes>;

// The exact f16 ops use f16 lanes where the instruction set has f16 arithmetic.
#if defined(EW_SIMD_SVE) || defined(EW_HAS_F16_ARITHMETIC)
using ExactHalf = f16;
#else
using ExactHalf = Half;
#endif

// clang-tidy reads a template again for each cell, so ci/lint has it take only every few cells.
#ifndef EW_CELL_STEP
#define EW_CELL_STEP 1
#endif

// Whether the list has the cell's op and type, and the instruction set can compute the cell.
template <Cell cell>
constexpr bool is_implemented() {
  if constexpr (IsListed<cell.op> && (!kIsNeon32 || lacking_in_neon32(cell) == nullptr))
    return entry_of<cell.op>(kOpList).types.has(cell.a());
  else
    return false;
}

// An extension's target holds only the kernels that the extension improves.
template <Cell cell>
constexpr bool in_this_target([[maybe_unused]] Method method) {
#if defined(EW_HAS_F16_ARITHMETIC)
#ifdef EW_SIMD_AVX512
  // These are faster in f32 lanes.
  if (cell.op == Op::div || cell.op == Op::reciprocal || cell.op == Op::sqrt) return false;
#endif
  return cell.a() == Type::f16 && !is_approximate(cell) && !Arithmetic<cell.op>::kFloatsAsBits &&
         cell.op != Op::select && cell.op != Op::cast;
#elif defined(EW_HAS_BFLOAT_CONVERSION)
  return cell.op == Op::cast && cell.out == Type::bf16;
#elif defined(__AVX512VBMI__)
  return method == kTable;
#elif defined(__AVX512VNNI__)
  return (method == kFixedPoint && is_sum(cell.op)) || method == kFixedPointExactTies ||
         (method == kScaleRatio && cell.a() != Type::qsymm16);
#else
  return true;
#endif
}

// The kernel of a step, and with it that of `Clamped` if the op takes a clamp.
template <Op op, class S, class Clamped = ClampedStep<S>>
constexpr const Kernel* kernel_of() {
  if constexpr (op == Op::clamp)
    return &kKernelWithClamp<Clamped, Clamped>;  // It always has its bounds.
  else if constexpr (has_flag(op, kClamps))
    return &kKernelWithClamp<S, Clamped>;
  else
    return &kKernel<S>;
}

template <Cell cell>
constexpr const Kernel* float_kernel() {
  constexpr Op kOp = cell.op;
  using T = std::conditional_t<cell.a() == Type::f16 && !is_approximate(cell), ExactHalf,
                               Stored<cell.a()>>;
  using Lane = std::conditional_t<ShortFloat<T>, f32, T>;
  using Plain = FloatStep<kOp, Lane, T>;
  using S = std::conditional_t<has_flag(kOp, kHasAlpha), AlphaStep<Plain>, Plain>;
  constexpr bool kRounds = Arithmetic<kOp>::kFloatsRound;
  if constexpr (is_comparison(kOp))
    return &kKernel<ComparisonStep<kOp, Lane, T>>;
  else if constexpr (Arithmetic<kOp>::kFloatsAsBits)
    return &kKernel<FloatStep<kOp, Unsigned<T>, Unsigned<T>, T>>;
  else if constexpr (OneOf<T, BFloat>)
    return kernel_of<kOp, BFloatPairStep<S, kRounds>, BFloatPairStep<ClampedStep<S>, kRounds>>();
  else
    return kernel_of<kOp, S>();
}

// A signed cell shares the kernel of the unsigned one if the two give the same bits.
template <Cell cell>
constexpr bool kIgnoresSign =
    Arithmetic<cell.op>::kWrapIgnoresSign && cell.overflow == Overflow::wrap && !is_widening(cell);

template <Cell cell, Type type, bool ignores_sign = kIgnoresSign<cell>>
using Integer = std::conditional_t<ignores_sign, Unsigned<Stored<type>>, Stored<type>>;

template <Cell cell, bool ignores_sign>
using IntegerStepOf =
    IntegerStep<cell.op, cell.overflow, Integer<cell, cell.a(), ignores_sign>,
                Integer<cell, cell.b(), ignores_sign>, Integer<cell, cell.out, ignores_sign>>;

template <Cell cell>
constexpr const Kernel* integer_kernel() {
  using A = Integer<cell, cell.a()>;
  if constexpr (is_comparison(cell.op)) {
    return &kKernel<ComparisonStep<cell.op, A, A>>;
  } else {
    // A clamp always depends on the sign.
    return kernel_of<cell.op, IntegerStepOf<cell, kIgnoresSign<cell>>,
                     ClampedStep<IntegerStepOf<cell, false>>>();
  }
}

// A cast that wraps, or that gives bool, shares the kernel of the casts that differ from it only
// in a sign that changes no bit.
template <Cell cell>
constexpr const Kernel* cast_kernel() {
  using From = Stored<cell.a()>;
  using To = Stored<cell.out>;
  constexpr bool kWraps =
      !is_float(cell.a()) && !is_float(cell.out) && cell.overflow == Overflow::wrap;
  constexpr bool kAnyInputSign =
      kWraps && is_integer(cell.a()) && sizeof(To) <= sizeof(From) && sizeof(From) < 8;
  constexpr bool kAnyOutputSign = kWraps && is_integer(cell.out) && sizeof(To) < 8;
  return &kKernel<CastStep<std::conditional_t<kAnyInputSign, Unsigned<From>, From>,
                           std::conditional_t<kAnyOutputSign, Unsigned<To>, To>, cell.overflow>>;
}

template <Cell cell>
constexpr const Kernel* plain_kernel() {
  using T = Stored<cell.a()>;
  if constexpr (cell.op == Op::cast)
    return cast_kernel<cell>();
  else if constexpr (cell.op == Op::select)
    return &kKernel<
        SelectStep<std::conditional_t<OneOf<T, s64>, s64, Unsigned<T>>, OneOf<T, bool>>>;
  else if constexpr (is_float(cell.a()))
    return float_kernel<cell>();
  else if constexpr (is_integer(cell.a()))
    return integer_kernel<cell>();
  else
    return &kKernel<BoolStep<cell.op>>;
}

// Every binary op has `kF64`. The faster methods exist only for the ops that each one names.
template <Op op, class T, Method method>
constexpr const Kernel* binary_8_bit_kernel() {
  if constexpr (method == kF64)
    return kernel_of<op, F64Step<op, T>>();
  else if constexpr (method == kEstimate && HasEstimate<op>)
    return kernel_of<op, Estimate8Step<op, T>>();
  else if constexpr (method == kFixedPoint && is_sum(op))
    return kernel_of<op, FixedPointStep<op, T>>();
  else if constexpr (method == kFixedPointExactTies && is_sum(op))
    return kernel_of<op, ExactTiesStep<T>>();
#ifdef EW_HAS_LONG_MULTIPLY_ADD
  else if constexpr (method == kLongMultiply && is_sum(op))
    return kernel_of<op, LongMultiplyStep<op, T>>();
#endif
  else if constexpr ((method == kVerifiedInteger || method == kVerifiedFma) && op == Op::mul)
    return kernel_of<op, VerifiedMulStep<T, method == kVerifiedFma>>();
  else if constexpr (method == kVerifiedInteger && is_min_or_max(op))
    return kernel_of<op, VerifiedMinMaxStep<op, T>>();
  else if constexpr (method == kVerifiedFma &&
                     (is_min_or_max(op) || op == Op::div || op == Op::prelu))
    return kernel_of<op, VerifiedEstimateStep<op, T>>();
  else
    return nullptr;
}

template <Op op, Method method>
constexpr const Kernel* binary_16_bit_kernel() {
  if constexpr (method == kF64)
    return kernel_of<op, F64Step<op, s16>>();
  else if constexpr (method == kEstimate && HasEstimate<op>)
    return kernel_of<op, Estimate16Step<op>>();
  else if constexpr (method == kFixedPoint && is_sum(op))
    return kernel_of<op, FixedPoint16Step<op, FixedPoint16SumParams>>();
  else if constexpr (method == kFixedPoint && op == Op::mul)
    return kernel_of<op, FixedPoint16Step<op, FixedPoint16MulParams>>();
  else if constexpr (method == kFixedPointExactTies && is_sum(op))
    return kernel_of<op, ExactTies16Step>();
  else if constexpr (method == kVerifiedFma && HasEstimate<op> && op != Op::squared_diff)
    return kernel_of<op, VerifiedEstimateStep<op, s16>>();
  else
    return nullptr;
}

constexpr bool is_table(const Cell& cell) {
  return is_unary(cell.op) && kQuantized8.has(cell.a()) && kQuantized8.has(cell.out);
}

// Returns how many straight lines make up the op's graph, or 0 if it is to use its table. With
// AVX-512 and SVE, a table is about as fast as the lines.
[[maybe_unused]] constexpr int slopes_of([[maybe_unused]] Op op) {
#if !defined(EW_SIMD_AVX512) && !defined(EW_SIMD_SVE)
  if (op == Op::cast || op == Op::neg) return 1;
  if (op == Op::relu || op == Op::leaky_relu || op == Op::abs) return 2;
#endif
  return 0;
}

// The unary cells that are not tables are casts, and qsymm16's `relu` and `clamp`, which are casts
// with narrower limits.
template <Cell cell, Method method>
constexpr const Kernel* unary_quantized_kernel() {
  using From = Stored<cell.a()>;
  using To = Stored<cell.out>;
  if constexpr (is_table(cell) && method == kVerifiedInteger && slopes_of(cell.op) > 0)
    return &kKernel<SlopesStep<From, To, slopes_of(cell.op)>>;
  else if constexpr (is_table(cell))
    return method == kTable ? &kKernel<TableStep> : nullptr;
  else if constexpr (method == kVerifiedFma && sizeof(From) == 1 && ShortFloat<To>)
    return &kKernel<DequantizeStep<From, To, false>>;
  else if constexpr (is_float(cell.out))
    return method == kDequantize ? &kKernel<DequantizeStep<From, To>> : nullptr;
  else
    return method == kEstimate ? &kKernel<RequantizeStep<From, Unsigned<To>>> : nullptr;
}

template <Cell cell, Method method>
constexpr const Kernel* quantized_kernel() {
  using T = Stored<cell.a()>;
  if constexpr (is_unary(cell.op))
    return unary_quantized_kernel<cell, method>();
  else if constexpr (is_comparison(cell.op))
    return method == kScaleRatio ? &kKernel<ScaleRatioStep<cell.op, T>> : nullptr;
  else if constexpr (sizeof(T) == 1)
    return binary_8_bit_kernel<cell.op, T, method>();
  else
    return binary_16_bit_kernel<cell.op, method>();
}

template <Op op>
f64 table_entry(f64 x, [[maybe_unused]] f64 alpha) {
  if constexpr (has_flag(op, kHasAlpha))
    return Arithmetic<op>::table_entry(x, alpha);
  else
    return Arithmetic<op>::table_entry(x);
}

template <Cell cell, Method method>
constexpr const Kernel* kernel_for() {
  if constexpr (!in_this_target<cell>(method))
    return nullptr;
  else if constexpr (method == kPlain)
    return plain_kernel<cell>();
  else
    return quantized_kernel<cell, method>();
}

template <std::size_t index, std::size_t... method>
constexpr void add_cell(Target& target, std::index_sequence<kPlain, method...>) {
  constexpr Cell kCell = kCells[index];
  auto& kernels = target.kernels[index];
  if constexpr (is_implemented<kCell>() && has_scales(kCell)) {
    ((kernels[method] = kernel_for<kCell, static_cast<Method>(method)>()), ...);
    if constexpr (is_table(kCell)) target.table_entries[index] = table_entry<kCell.op>;
  } else if constexpr (is_implemented<kCell>()) {
    kernels[kPlain] = kernel_for<kCell, kPlain>();
  }
}

std::size_t vector_bytes() { return lanes<u8>(); }

template <std::size_t... index>
constexpr Target make_target(std::index_sequence<index...>) {
  Target target{.vector_bytes = vector_bytes,
                .kernels = {},
                .table_entries = {},
                .repeat = {repeat<u8>, repeat<u16>, repeat<u32>, repeat<u64>},
                .transpose = {transpose<u8>, transpose<u16>, transpose<u32>, transpose<u64>},
                .non_temporal_copy = kNonTemporalCopy,
                .lookup_is_fast = kLookupIsFast,
                .rounding_multiply_is_fast = kRoundingMultiplyIsFast,
                .is_neon32 = kIsNeon32};
  // This is an array and not a fold expression, because Clang limits how deep those may nest.
  [[maybe_unused]] const bool added[] = {
      (add_cell<index * EW_CELL_STEP>(target, std::make_index_sequence<kMethodCount>()), true)...};
  return target;
}

}  // namespace

extern constinit const Target kTarget =
    make_target(std::make_index_sequence<kCellCount / EW_CELL_STEP>());

}  // namespace ew::cpu::EW_TARGET
