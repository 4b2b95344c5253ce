// The interface between the targets and the rest of the library. A target is the vector code as
// compiled for one instruction set. It may call the inline functions of shared headers only at
// compile time. Otherwise the linker could keep the target's copy of one, and give it to a caller
// that runs on a CPU without that instruction set.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/cells.hpp"

namespace ew::cpu {

inline constexpr std::size_t kKernelInputs = kMaxInputs;

// The index of the input that is the condition of `select`.
inline constexpr std::size_t kCondition = 2;

// The rows that one call of a kernel covers. A step is the number of bytes from a row to the next.
struct Rows {
  std::size_t count;  // It is at least 1.
  std::ptrdiff_t input_steps[kKernelInputs];
  std::ptrdiff_t out_step;
};

inline constexpr Rows kOneRow = {1, {}, 0};

// Computes rows of `length` elements. `params` points to the parameters of the kernel's method.
// `select` has none, and gets its condition there. Six arguments all travel in registers, which
// halves the time of a short run.
using RowsFunction = void (*)(const void* a, const void* b, void* out, std::size_t length,
                              const Rows& rows, const void* params);

// Along a row every tensor is contiguous, except that a or b may be a scalar, which is a single
// value for the whole row.
enum RowLayout { kAllContiguous, kScalarA, kScalarB, kRowLayoutCount };

constexpr RowLayout layout_with_scalar(std::size_t input) {
  return static_cast<RowLayout>(kScalarA + input);
}

struct Kernel {
  RowsFunction by_layout[kRowLayoutCount];  // A unary kernel has only the first.
  std::size_t lane_bytes;                   // One vector covers vector_bytes / lane_bytes elements.
  bool compute_bound;                       // Whether arithmetic, and not memory, limits its speed.
  bool scalar;                              // Whether it computes one lane at a time.
  // The same kernel followed by a clamp, which takes `ClampParams`. It is null if the op has none.
  const Kernel* clamped;
};

// The bounds of a clamp. Floats use `real`, and integers and quantized codes use `whole`.
struct ClampParams {
  float real[2];
  std::int64_t whole[2];
  const void* unclamped;  // The parameters of the kernel's method.
};

// The ways to compute a cell. Each comment gives the type of the method's parameters, which are in
// quantized/params.hpp.
enum Method {
  kPlain,                // The float `alpha`, if the op has one
  kTable,                // Table
  kF64,                  // Quantizations
  kEstimate,             // Estimate8Params, Estimate16Params or RequantizeParams
  kFixedPoint,           // FixedPointParams, FixedPoint16SumParams or FixedPoint16MulParams
  kFixedPointExactTies,  // FixedPointParams or FixedPoint16SumParams
  kLongMultiply,         // LongMultiplyParams
  kScaleRatio,           // ScaleRatioParams
  kVerifiedInteger,      // VerifiedMulParams or VerifiedMinMaxParams
  kVerifiedFma,          // VerifiedMulParams, VerifiedEstimateParams or Quantizations
  kDequantize,           // Quantizations
  kMethodCount
};

// These two groups of ops have quantized methods that were written for them alone.
constexpr bool is_sum(Op op) { return op == Op::add || op == Op::sub; }
constexpr bool is_min_or_max(Op op) { return op == Op::min || op == Op::max; }

// The real result of a unary op, from which the table of an 8-bit quantized cell is filled.
using TableEntryFunction = double (*)(double x, double alpha);

// The widest vector of any target is SVE's, at 2048 bits.
inline constexpr std::size_t kMaxVectorBytes = 256;

// A `RepeatFunction` shuffles this many source bytes at once. It shuffles only when it makes fewer
// copies of each element than this.
inline constexpr std::size_t kShuffleBlock = 16;

// Writes each of `count` elements `times` times in a row, and may overwrite up to one vector after
// them. For each byte that one block of source bytes expands to, `pattern` holds the index of its
// source byte. One vector of padding follows those indices.
using RepeatFunction = void (*)(const void* source, void* destination, std::size_t count,
                                std::size_t times, const std::uint8_t* pattern);

// Copies a block whose columns are contiguous in the source to one whose rows are contiguous. The
// steps are the bytes from one column of the source, and from one row of the destination, to the
// next.
using TransposeFunction = void (*)(const void* source, std::ptrdiff_t column_step,
                                   void* destination, std::ptrdiff_t row_step, std::ptrdiff_t rows,
                                   std::ptrdiff_t columns);

inline constexpr std::size_t kCacheLineBytes = 64;

// The part of each input that will be read next. An address need not lie within its tensor.
struct Lookahead {
  std::uintptr_t addresses[kKernelInputs];
  std::size_t steps[kKernelInputs];  // The bytes to prefetch for each cache line that is written.
};

// Copies with stores that bypass the caches, and prefetches between them. Other threads see the
// result only after a further call with `bytes` of 0, which acts as a fence.
using NonTemporalCopy = void (*)(const void* source, void* destination, std::size_t bytes,
                                 const Lookahead& next);

struct Target {
  std::size_t (*vector_bytes)();
  // The kernels, by the cell's index and the method. An entry is null if the cell does not have
  // that method. In an extension's target it is also null if the base's kernel is as good.
  const Kernel* kernels[kCellCount][kMethodCount];
  TableEntryFunction table_entries[kCellCount];  // It is set for the cells that have `kTable`.
  RepeatFunction repeat[4];                      // These are for elements of 1, 2, 4 and 8 bytes.
  TransposeFunction transpose[4];                // So are these.
  NonTemporalCopy non_temporal_copy;  // It is null if the CPU detects streaming stores by itself.
  bool lookup_is_fast;                // Whether `kTable` beats the compute-bound 8-bit kernels.
  bool rounding_multiply_is_fast;     // Whether `kVerifiedInteger` beats `kVerifiedFma`.
  bool is_neon32;                     // Whether neon32_limits.hpp applies.
};

}  // namespace ew::cpu
