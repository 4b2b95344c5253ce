// qsymm16 add, sub, min and max without fp64. The scales are whole multiples of one unit, below
// 2^35, so the result is a fraction of 64-bit integers. In f64 the numerator is exact too, and a
// fraction that is not a tie is at least 2^-36 from one, which f64 can tell apart. So rounding the
// fraction exactly gives what the definition gives.

#define HAS_CONSTANTS
typedef struct {
  long a_scale, b_scale, out_scale;
  ulong rounding;
} Constants;

FUNCTION long op_add(long x, long y) { return x + y; }
FUNCTION long op_sub(long x, long y) { return x - y; }
FUNCTION long op_min(long x, long y) { return min(x, y); }
FUNCTION long op_max(long x, long y) { return max(x, y); }

FUNCTION uint element(A_TYPE a, B_TYPE b, Constants k) {
  const long result = OP(a * k.a_scale, b * k.b_scale);
  const long size = result < 0 ? -result : result;
  // The estimate is within 2^-5, so the answer is `below` or the next, unless both saturate.
  const int below = (int)fmin((float)size * (1 / (float)k.out_scale), 32769.0F);
  const long past_tie = 2 * size - (2 * below + 1) * k.out_scale;
  const int whole =
      past_tie == 0 ? break_tie(below, result < 0, k.rounding) : below + (past_tie > 0);
  return to_code(whole, result < 0);
}
