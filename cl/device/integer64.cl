// s64 arithmetic. No type holds its exact results, so each op tests for overflow by itself.
// Wrapping is defined only for unsigned integers.

FUNCTION long op_add(long a, long b) { return SATURATE ? add_sat(a, b) : as_long((ulong)a + b); }
FUNCTION long op_sub(long a, long b) { return SATURATE ? sub_sat(a, b) : as_long((ulong)a - b); }
FUNCTION long op_min(long a, long b) { return min(a, b); }
FUNCTION long op_max(long a, long b) { return max(a, b); }
FUNCTION long op_neg(long a, long b) { return op_sub(0, a); }
FUNCTION long op_abs(long a, long b) { return a < 0 ? op_sub(0, a) : a; }
FUNCTION long op_div(long a, long b) { return b == 0 ? 0 : b == -1 ? op_sub(0, a) : a / b; }

FUNCTION long op_mul(long a, long b) {
  const long low = as_long((ulong)a * b);
  const long high = mul_hi(a, b);
  return !SATURATE || high == low >> 63 ? low : high < 0 ? LONG_MIN : LONG_MAX;
}

FUNCTION Bits element(A_TYPE a, B_TYPE b) { return OP(a, b); }
