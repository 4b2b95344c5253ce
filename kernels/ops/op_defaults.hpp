// What an op's struct holds. An op needs only the functions for the types that op_list.hpp gives
// it, and each function takes one vector for each of the op's inputs.
//
//   floats<Stored>(a, b)    The result for floats. `Stored` is the type in memory, which is `Half`
//                           or `BFloat` if it is computed in f32 lanes. An op's `alpha` is b.
//   integers<policy>(a, b)  The result for integers under an overflow policy.
//   booleans(a, b)          The result, 0 or 1, for bytes that are true unless they are 0.
//   compare(a, b)           The mask of a comparison. It serves all types.
//   table_entry(x)          The real result of a unary op for one f64, and for `alpha` if the op
//                           has one. The 8-bit quantized types fill a table from it. It must call
//                           only builtins and the C library.
//   dequantized(x, y)       The real result of a binary op in f64 lanes, for the quantized types.
//                           The inputs are finite, and the result must not be NaN.
//   estimate(...)           An optional, faster f32 form of that; see quantized/estimate.hpp.
#pragma once

#include "kernels/simd/bfloat.hpp"
#include "kernels/target.hpp"

namespace ew::cpu::EW_TARGET {

// Every op's struct derives from this one. The defaults give right results for any op, and an op
// overrides them to gain speed or to save code.
struct OpDefaults {
  // Whether `floats` takes and returns the floats' bits, in unsigned lanes.
  static constexpr bool kFloatsAsBits = false;
  // Whether `floats` is so long that unrolling its loop gains nothing.
  static constexpr bool kFloatsAreLong = false;
  // Whether `floats` can give a result that a bf16 does not hold.
  static constexpr bool kFloatsRound = true;
  // Whether arithmetic, and not memory, limits the speed of `integers`.
  static constexpr bool kIntegersAreComputeBound = false;
  // Whether signed and unsigned integers give the same bits when they wrap, and so share a kernel.
  static constexpr bool kWrapIgnoresSign = false;
};

}  // namespace ew::cpu::EW_TARGET
