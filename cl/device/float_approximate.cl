// exp, log, pow, sin, cos and rsqrt from f32 and integer operations alone. OpenCL allows its own
// functions 3 to 16 ULP; docs/library.md has the measured errors of these.

// e^(high + low) = result * 2^n, where `low` is at most an ULP or so of `high`, and |high| < 2^7.
// `scale` is n, moved to where a float has its exponent.
FUNCTION float unscaled_exp(float high, float low, uint* scale) {
  const float shifted = fma(high, LOG2_E, ROUNDER);
  const float n = shifted - ROUNDER;
  const float r = F16 ? fma(n, -LN2, high) : fma(n, -LN2_HIGH, high) + fma(n, -LN2_LOW, low);
  *scale = as_uint(shifted) << 23;
  return fma(fma(exp_tail(r), r, 1.0F), r, 1.0F);
}

FUNCTION float exp_of_sum(float high, float low) {
  // Past this limit the result is 0 or infinite. The comparison lets NaN through.
  const float limit = F16 ? 20 : 105;
  const bool beyond = fabs(high) > limit;
  uint scale;
  const float power = unscaled_exp(beyond ? copysign(limit, high) : high, beyond ? 0 : low, &scale);
  if (F16) return power * as_float(as_uint(1.0F) + scale);
  // 2^n may be out of range, so it is applied as two factors. Only the second rounds.
  const uint first = high > 0 ? 64U << 23 : -(64U << 23);
  return power * as_float(as_uint(1.0F) + first) * as_float(as_uint(1.0F) + scale - first);
}

// Writes a positive, finite x as 2^exponent * (1 + f), with 1 + f from sqrt(1/2) to sqrt(2).
FUNCTION float split_exponent(float x, float* exponent) {
  const bool subnormal = !F16 && x < FLT_MIN;
  const int bits = as_int(subnormal ? x * 0x1p23F : x);
  const int binades = (int)((uint)bits - as_uint(M_SQRT1_2_F)) & -0x800000;
  *exponent = fma((float)binades, 0x1p-23F, subnormal ? -23.0F : 0.0F);
  return as_float((uint)bits - (uint)binades) - 1;
}

FUNCTION float log_of_positive(float x) {
  float exponent;
  const float f = split_exponent(x, &exponent);
  return fma(exponent, LN2, fma(log_tail(f) * f, f, f));
}

// log x as a sum of two floats, to 2^-33 of itself, since pow multiplies the error by up to 104.
// With s = 2f / (2 + f), log(1 + f) = s + s^3 / 12 + ...; those two terms carry their low parts.
FUNCTION float2 long_log_of_positive(float x) {
  float exponent;
  const float f = split_exponent(x, &exponent);
  const float reciprocal = 1 / fma(f, 0.5F, 1.0F);
  const float s = f * reciprocal;
  const float s_low = fma(-0.5F * f, s, f - s) * reciprocal;
  const float square = s * s;
  const float cube = square * s;
  const float cube_low = fma(fma(s, s, -square), s, fma(square, s, -cube));

  const float linear = fma(exponent, LN2_HIGH, s);
  const float cubic = fma(cube, TWELFTH, linear);
  float low = (fma(exponent, LN2_HIGH, -linear) + s) + fma(cube, TWELFTH, linear - cubic);
  low = fma(s_low, fma(square, 0.2575F, 1.0F), low);  // The slope is 1 / (1 - s^2 / 4).
  low = fma(cube_low, TWELFTH, low);
  low = fma(exponent, LN2_LOW, low);
  low = fma(cube, long_log_tail(square), low);
  const float high = cubic + low;
  return (float2)(high, (cubic - high) + low);
}

FUNCTION bool is_positive_finite(float x) { return as_uint(x) - 1 < as_uint(FLT_MAX); }

FUNCTION float op_exp(float x, float unused) { return exp_of_sum(x, 0); }

// This uses `select` because compilers turn these conditions into branches, which cost a GPU more.
FUNCTION float op_log(float x, float unused) {
  const float positive = select(x, log_of_positive(x), (int)(x < INFINITY));
  return select(select(NAN, -INFINITY, (int)(x == 0)), positive, (int)(x > 0));
}

// The special cases of pow. If x is finite and not zero, high + low is y * log |x|.
OUT_OF_LINE float unusual_pow(float x, float y, float high, float low) {
  if (y == 0 || x == 1 || (x == -1 && isinf(y))) return 1;
  if (isnan(x) || isnan(y)) return NAN;
  const bool ordinary = is_positive_finite(fabs(x));
  const bool whole = rint(y) == y;
  if (ordinary && x < 0 && !whole) return NAN;
  const float size = ordinary ? exp_of_sum(high, low) : (x == 0) == (y < 0) ? INFINITY : 0;
  const bool odd = whole && rint(0.5F * y) != 0.5F * y;
  return odd ? copysign(size, x) : size;
}

FUNCTION float op_pow(float x, float y) {
  const float2 logarithm =
      F16 ? (float2)(log_of_positive(fabs(x)), 0) : long_log_of_positive(fabs(x));
  const float high = y * logarithm.x;
  const float low = F16 ? 0 : fma(y, logarithm.y, fma(y, logarithm.x, -high));
  uint scale;
  const float power = unscaled_exp(high, low, &scale);
  const bool normal_result = fabs(high) < 86;
  if (is_positive_finite(x) & normal_result) return as_float(as_uint(power) + scale);
  return unusual_pow(x, y, high, low);
}

// Payne and Hanek's reduction of a finite x >= 2^17: x = quadrant * pi/2 + result, modulo 2 pi.
// Bits of 2/pi before a window of 96 add whole turns, and those after it less than 2^-70.
FUNCTION float reduce_large(float x, uint* quadrant) {
  const uint significand = (as_uint(x) & 0x7FFFFF) | 0x800000;
  const uint start = (as_uint(x) >> 23) - 120;
  ulong turns = 0;
  foreach (i, 3) {
    constant const uint* words = TWO_OVER_PI + start / 32 + i;
    const uint window = (uint)(upsample(words[0], words[1]) >> (32 - start % 32));
    const ulong product = (ulong)significand * window;
    turns += i == 0 ? product << 32 : i == 1 ? product : product >> 32;
  }
  *quadrant = (uint)((turns + (1UL << 61)) >> 62);
  return (float)mul_hi(as_long(turns << 2), HALF_PI_Q62) * 0x1p-62F;
}

// Returns sin(size + quarters * pi/2), with its sign bit flipped by that of `sign`.
FUNCTION float shifted_sine(float size, uint quarters, uint sign) {
  const float shifted = fma(size, M_2_PI_F, ROUNDER);
  const float n = shifted - ROUNDER;
  uint quadrant = as_uint(shifted);
  float r = fma(n, -HALF_PI_2, fma(n, -HALF_PI_1, size));
  if (!F16) {
    r = fma(n, -HALF_PI_3, r);
    if (size >= 0x1p17F && size < INFINITY) r = reduce_large(size, &quadrant);
  }
  const float square = r * r;
  const float sine = fma(sin_tail(square) * square, r, r);
  const float cosine = fma(cos_tail(square), square, 1.0F);
  quadrant += quarters;
  return as_float(as_uint(quadrant & 1 ? cosine : sine) ^
                  (((quadrant << 30) ^ sign) & 0x80000000U));
}

// Rusticl rearranges the reduction in a way that changes the sign of a zero, so that is set aside.
FUNCTION float op_sin(float x, float unused) {
  return x == 0 ? x : shifted_sine(fabs(x), 0, as_uint(x));
}
FUNCTION float op_cos(float x, float unused) { return shifted_sine(fabs(x), 1, 0); }

// One Newton step. Its residual is NaN where x is zero or infinite.
FUNCTION float op_rsqrt(float x, float unused) {
  const float guess = rsqrt(x);
  const float residual = fma(-x * guess, guess, 1.0F);
  return F16 || isnan(residual) ? guess : fma(0.5F * guess, residual, guess);
}
