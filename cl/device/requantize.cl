// Casts to and from the quantized types, in f32 alone.

#define HAS_CONSTANTS
typedef struct {
  int a_flip, a_zero;  // A code less its zero point is (its bits XOR `a_flip`) - `a_zero`.
  // For a quantized output both scales are multiplied by the power of two that brings `out_scale`
  // between 1 and 2.
  float a_scale, out_scale, out_reciprocal;
  int out_zero, low, high;
  uint rounding;
} Constants;

FUNCTION uint element(A_TYPE a, B_TYPE b, Constants k) {
  const float x = A_FORMAT != NOT_FLOAT ? to_float(a) : (float)((int)(a ^ k.a_flip) - k.a_zero);
  // The real value is product + error. A float input's scale is a power of two.
  const float product = x * k.a_scale;
  const float error = A_FORMAT != NOT_FLOAT ? 0 : fma(x, k.a_scale, -product);
  if (OUT_FORMAT == FORMAT_F32) return to_bits(product);
  if (OUT_FORMAT != NOT_FLOAT) {
    // The product is rounded again, so this takes the odd one of the two f32 around the real value.
    const int toward_zero = as_int(product) + ((as_int(product) ^ as_int(error)) >> 31);
    return to_bits(error == 0 ? product : as_float(toward_zero | 1));
  }
  // The estimate is within 2^-5, so the answer is `below` or the next, unless both saturate. Near
  // the tie between them the fma is exact.
  const bool negative = product < 0;
  const float size = isnan(product) ? 0 : fabs(product);
  const float below = floor(fmin(size * k.out_reciprocal, 32769.0F));
  const float past_tie = fma(-(below + 0.5F), k.out_scale, size) + (negative ? -error : error);
  const int whole =
      past_tie == 0 ? break_tie((int)below, negative, k.rounding) : (int)below + (past_tie > 0);
  return clamp(k.out_zero + (negative ? -whole : whole), k.low, k.high);
}
