// What the baseline code and the code of each instruction set share. A target may call the inline
// functions of shared headers only at compile time: one compiled for its instruction set could be
// linked into a caller on another.
#pragma once

#include <cstddef>
#include <cstdint>

#include "core/cells.hpp"

namespace ew::cpu {

// Steps are the bytes from one row to the next.
struct Rows {
  std::size_t count;  // At least 1.
  std::ptrdiff_t a_step;
  std::ptrdiff_t b_step;
  std::ptrdiff_t out_step;
};

inline constexpr Rows kOneRow = {1, 0, 0, 0};

// Computes rows of `length` elements. `params` points to the type that the kernel's method names
// below. Six arguments all travel in registers, which halves the time of a short run.
using RowsFunction = void (*)(const void* a, const void* b, void* out, std::size_t length,
                              const Rows& rows, const void* params);

// Along a row, each input is contiguous or a single value.
enum Form { kBothContiguous, kSingleA, kSingleB, kFormCount };

struct Kernel {
  RowsFunction forms[kFormCount];  // A unary kernel has only the first.
  std::size_t lane_bytes;          // One step covers vector_bytes / lane_bytes elements.
  bool heavy;                      // Bound by arithmetic, not by memory.
};

// The ways to compute a cell, with their params (see quantized/params.hpp).
enum Method {
  kPlain,        // None.
  kTable,        // 256 bytes: the output for each input byte.
  kRecipe,       // Recipe
  kEstimate,     // Estimate, or ScaledEstimate for 8-bit types
  kFixedPoint,   // FixedPoint, or WideSum or WideProduct for qsymm16
  kFixedTies,    // FixedPoint
  kDigits,       // Digits; only where the instruction set has a long multiply-add
  kRatio,        // Ratio
  kProven,       // ProvenProduct or ProvenChoice
  kProvenFused,  // ProvenProduct
  kMethodCount
};

// These ops have kFixedPoint in place of kEstimate, and for 8-bit types kFixedTies and kDigits.
constexpr bool is_sum(Op op) { return op == Op::add || op == Op::sub; }

// The widest vector of any target, SVE's 2048 bits.
inline constexpr std::size_t kMaxVectorBytes = 256;

// Repetition by shuffling takes this many source bytes at once, and is for fewer copies than this.
inline constexpr std::size_t kShuffleBlock = 16;

// Writes each of `count` elements `times` times over, and up to a vector of rubbish after them.
// `pattern` holds the source byte of each byte that one block gives, and a vector of padding.
using RepeatFunction = void (*)(const void* source, void* destination, std::size_t count,
                                std::size_t times, const std::uint8_t* pattern);

// Copies past the caches. Other threads see the result only after a call with no bytes.
using BypassFunction = void (*)(const void* source, void* destination, std::size_t bytes);

struct Target {
  std::size_t (*vector_bytes)();
  // By cell index and method. An extension's table is null wherever it adds nothing to its base.
  const Kernel* kernels[kCellCount][kMethodCount];
  RepeatFunction repeat[3];  // For elements of 1, 2 and 4 bytes.
  BypassFunction bypass;     // Null where the CPU notices a long run of stores by itself.
  bool lookup_is_fast;       // Whether kTable beats the heavy 8-bit kernels.
  bool fraction_is_fast;     // Whether kProven beats kProvenFused.
};

}  // namespace ew::cpu
