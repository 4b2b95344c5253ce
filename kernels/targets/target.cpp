// Builds a target's table of kernels, by giving each listed cell and each of its methods a step.
// This file is compiled once for each target, and exports only `kTarget`.

#include <tuple>
#include <utility>

#include "kernels/loop/byte_moves.hpp"
#include "kernels/loop/plain_steps.hpp"
#include "kernels/ops/quantized/estimate.hpp"
#include "kernels/ops/quantized/fixed_point.hpp"
#include "kernels/ops/quantized/fixed_point16.hpp"
#include "kernels/ops/quantized/scale_ratio.hpp"
#include "kernels/ops/quantized/table.hpp"
#include "kernels/ops/quantized/verified_multiplier.hpp"

#ifdef EW_HAS_LONG_MULTIPLY_ADD
#include "kernels/ops/quantized/long_multiply.hpp"
#endif

namespace ew::cpu::EW_TARGET {
namespace {

// The C++ types that the loop can load and store, in the order of `Type`.
using StorageTypes = std::tuple<f32, Half, s8, u8, s16, u16, s32, u32>;

constexpr std::size_t storage_index(Type type) {
  return static_cast<std::size_t>(info(type).storage);
}

template <Type type>
using Stored = std::tuple_element_t<storage_index(type), StorageTypes>;

// The exact f16 ops use f16 lanes where the instruction set has f16 arithmetic.
#if defined(EW_SIMD_SVE) || defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
using ExactHalf = f16;
#else
using ExactHalf = Half;
#endif

// Whether the list has the cell's op and type, and the loop can load and store its tensors.
template <Cell cell>
constexpr bool is_implemented() {
  if constexpr (IsListed<cell.op>) {
    return entry_of<cell.op>(kOpList).types.has(cell.a()) &&
           storage_index(cell.a()) < std::tuple_size_v<StorageTypes> && is_in_first_release(cell);
  } else {
    return false;
  }
}

// An extension's target holds only the kernels that the extension improves.
template <Cell cell>
constexpr bool in_this_target([[maybe_unused]] Method method) {
#if defined(EW_SIMD_NEON) && defined(__ARM_FEATURE_FP16_VECTOR_ARITHMETIC)
  return cell.a() == Type::f16 && !is_approximate(cell) && !Arithmetic<cell.op>::kFloatsAsBits;
#elif defined(__AVX512VBMI__)
  return method == kTable;
#elif defined(__AVX512VNNI__)
  return (method == kFixedPoint && is_sum(cell.op)) || method == kFixedPointExactTies ||
         (method == kScaleRatio && cell.a() != Type::qsymm16);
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
    return &kKernel<ComparisonStep<kOp, Lane, T>>;
  else if constexpr (Arithmetic<kOp>::kFloatsAsBits)
    return &kKernel<FloatStep<kOp, Unsigned<T>, Unsigned<T>>>;
  else
    return &kKernel<FloatStep<kOp, Lane, T>>;
}

// A signed cell shares the kernel of the unsigned one if the two give the same bits.
template <Cell cell>
constexpr bool kIgnoresSign =
    Arithmetic<cell.op>::kWrapIgnoresSign && cell.overflow == Overflow::wrap && !is_widening(cell);

template <Cell cell, Type type>
using Integer = std::conditional_t<kIgnoresSign<cell>, Unsigned<Stored<type>>, Stored<type>>;

template <Cell cell>
constexpr const Kernel* integer_kernel() {
  constexpr Op kOp = cell.op;
  using A = Integer<cell, cell.a()>;
  if constexpr (is_comparison(kOp))
    return &kKernel<ComparisonStep<kOp, A, A>>;
  else if constexpr (is_unary(kOp))
    return &kKernel<IntegerStep<kOp, cell.overflow, A, void, A>>;
  else
    return &kKernel<
        IntegerStep<kOp, cell.overflow, A, Integer<cell, cell.b()>, Integer<cell, cell.out>>>;
}

// Every binary op has `kF64`. The faster methods exist only for the ops that each one names.
template <Op op, class T, Method method>
constexpr const Kernel* binary_8_bit_kernel() {
  if constexpr (method == kF64)
    return &kKernel<F64Step<op, T>>;
  else if constexpr (method == kEstimate && HasEstimate<op>)
    return &kKernel<Estimate8Step<op, T>>;
  else if constexpr (method == kFixedPoint && is_sum(op))
    return &kKernel<FixedPointStep<op, T>>;
  else if constexpr (method == kFixedPointExactTies && is_sum(op))
    return &kKernel<ExactTiesStep<T>>;
#ifdef EW_HAS_LONG_MULTIPLY_ADD
  else if constexpr (method == kLongMultiply && is_sum(op))
    return &kKernel<LongMultiplyStep<op, T>>;
#endif
  else if constexpr ((method == kVerifiedInteger || method == kVerifiedFma) && op == Op::mul)
    return &kKernel<VerifiedMulStep<T, method == kVerifiedFma>>;
  else if constexpr (method == kVerifiedInteger && is_min_or_max(op))
    return &kKernel<VerifiedMinMaxStep<op, T>>;
  else
    return nullptr;
}

template <Op op, Method method>
constexpr const Kernel* binary_16_bit_kernel() {
  if constexpr (method == kF64)
    return &kKernel<F64Step<op, s16>>;
  else if constexpr (method == kEstimate && HasEstimate<op>)
    return &kKernel<Estimate16Step<op>>;
  else if constexpr (method == kFixedPoint && is_sum(op))
    return &kKernel<FixedPoint16Step<op, FixedPoint16SumParams>>;
  else if constexpr (method == kFixedPoint && op == Op::mul)
    return &kKernel<FixedPoint16Step<op, FixedPoint16MulParams>>;
  else
    return nullptr;
}

constexpr bool is_table(const Cell& cell) { return is_unary(cell.op) && kQuantized8.has(cell.a()); }

template <Cell cell, Method method>
constexpr const Kernel* quantized_kernel() {
  using T = Stored<cell.a()>;
  if constexpr (is_unary(cell.op))
    return method == kTable && is_table(cell) ? &kKernel<TableStep> : nullptr;
  else if constexpr (is_comparison(cell.op))
    return method == kScaleRatio ? &kKernel<ScaleRatioStep<cell.op, T>> : nullptr;
  else if constexpr (sizeof(T) == 1)
    return binary_8_bit_kernel<cell.op, T, method>();
  else
    return binary_16_bit_kernel<cell.op, method>();
}

template <Cell cell, Method method>
constexpr const Kernel* kernel_for() {
  if constexpr (!in_this_target<cell>(method) || is_quantized(cell.a()) == (method == kPlain))
    return nullptr;
  else if constexpr (is_float(cell.a()))
    return float_kernel<cell>();
  else if constexpr (is_integer(cell.a()))
    return integer_kernel<cell>();
  else
    return quantized_kernel<cell, method>();
}

template <std::size_t index, std::size_t... method>
constexpr void add_cell(Target& target, std::index_sequence<method...>) {
  constexpr Cell kCell = kCells[index];
  if constexpr (is_implemented<kCell>()) {
    static_assert(kCell.inputs.size() <= kKernelInputs, "the loop does not take this many inputs");
    ((target.kernels[index][method] = kernel_for<kCell, static_cast<Method>(method)>()), ...);
    if constexpr (is_table(kCell)) target.table_entries[index] = Arithmetic<kCell.op>::table_entry;
  }
}

std::size_t vector_bytes() { return lanes<u8>(); }

template <std::size_t... index>
constexpr Target make_target(std::index_sequence<index...>) {
  Target target{.vector_bytes = vector_bytes,
                .kernels = {},
                .table_entries = {},
                .repeat = {repeat<u8>, repeat<u16>, repeat<u32>},
                .non_temporal_copy = kNonTemporalCopy,
                .lookup_is_fast = kLookupIsFast,
                .rounding_multiply_is_fast = kRoundingMultiplyIsFast};
  // This is an array and not a fold expression, because Clang limits how deep those may nest.
  [[maybe_unused]] const bool added[] = {
      (add_cell<index>(target, std::make_index_sequence<kMethodCount>()), true)...};
  return target;
}

}  // namespace

extern constinit const Target kTarget = make_target(std::make_index_sequence<kCellCount>());

}  // namespace ew::cpu::EW_TARGET
