// qsymm16 arithmetic on a device with fp64: the definition, step by step, except that the last
// division is a multiplication wherever that cannot change the code.

#pragma OPENCL EXTENSION cl_khr_fp64 : enable

#define HAS_CONSTANTS
#define HAS_COMPUTE
typedef struct {
  double a_scale, b_scale, out_scale;
  ulong rounding;
  double out_reciprocal;
} Constants;

FUNCTION double op_add(double x, double y) { return x + y; }
FUNCTION double op_sub(double x, double y) { return x - y; }
FUNCTION double op_mul(double x, double y) { return x * y; }
FUNCTION double op_div(double x, double y) { return x == 0 ? 0 : x / y; }  // Never NaN.
FUNCTION double op_min(double x, double y) { return x < y ? x : y; }
FUNCTION double op_max(double x, double y) { return x < y ? y : x; }
FUNCTION double op_squared_diff(double x, double y) { return (x - y) * (x - y); }
FUNCTION double op_prelu(double x, double y) { return x < 0 ? x * y : x; }

FUNCTION double real_result(const Vector* a, const Vector* b, uint lane, double a_scale,
                            double b_scale) {
  return OP(get_signed_lane(a, 2, lane) * a_scale, get_signed_lane(b, 2, lane) * b_scale);
}

// The reciprocal's product is corrected by its remainder, which is exact because the scale has only
// 24 bits. That gives the correctly rounded quotient.
OUT_OF_LINE uint4 divide(uint4 a_words, uint4 b_words, Constants k) {
  const Vector a = from_words(a_words);
  const Vector b = from_words(b_words);
  const double limit = 32769 * k.out_scale;
  Vector out = {{0}};
  foreach (lane, LANES) {
    const double result = real_result(&a, &b, lane, k.a_scale, k.b_scale);
    const double size = fabs(result) < limit ? fabs(result) : limit;
    const double guess = size * k.out_reciprocal;
    const double steps = fma(fma(-guess, k.out_scale, size), k.out_reciprocal, guess);
    const double shifted = steps + 0x1p52;
    const bool negative = as_int2(result).y < 0;
    const bool leaves_zero = k.rounding == HALF_AWAY || (k.rounding == HALF_UP && !negative);
    // Rounding half to even went the wrong way only if it moved a tie by this much.
    const double wrong = k.rounding == HALF_EVEN ? 1 : leaves_zero ? -0.5 : 0.5;
    const int mend = shifted - 0x1p52 - steps != wrong ? 0 : leaves_zero ? 1 : -1;
    set_lane(&out, 2, lane, to_code(as_int2(shifted).x + mend, negative));
  }
  return to_words(out);
}

FUNCTION Vector compute(Vector a, Vector b, Constants k, global const uchar* table) {
  const int zero = as_int2(0x1.8p20).y;
  Vector out = {{0}};
  uint past_tie = UINT_MAX;
  foreach (lane, LANES) {
    // `fixed` is the quotient plus 1/2 plus 2^-28, to within 2^-32, with 32 bits after the point.
    // Its high word rises with the quotient however large that is, so it can be clamped.
    const double result = real_result(&a, &b, lane, k.a_scale, k.b_scale);
    const int2 fixed = as_int2(fma(result, k.out_reciprocal, 0x1.8p20 + 0.5 + 0x1p-28));
    past_tie = min(past_tie, (uint)fixed.x);
    set_lane(&out, 2, lane, clamp(fixed.y, zero - 32768, zero + 32767));
  }
  if (past_tie >= 32) return out;
  return from_words(divide(to_words(a), to_words(b), k));
}
