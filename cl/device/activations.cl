// The smooth activations, erf and atan. They follow the f32 forms in kernels/ops/math/, where the
// methods are explained, and take their coefficients from activations.sollya there.

constant float EXPM1[] = {0x1.fffffep-2F, 0x1.5554bp-3F, 0x1.555716p-5F, 0x1.1227c8p-7F,
                          0x1.6b74ap-10F};
constant float TANH[] = {-0x1.555532p-2F, 0x1.110704p-3F, -0x1.b838ap-5F, 0x1.5211c4p-6F,
                         -0x1.758facp-8F};
constant float ERF[] = {0x1.06eba6p-3F,  -0x1.8127p-2F,  0x1.ce1fd2p-4F,
                        -0x1.b6e418p-6F, 0x1.4979b2p-8F, -0x1.440b16p-11F};
constant float LOG_ERFC[] = {-0x1.12ac5ep-12F, -0x1.2099f8p0F,  -0x1.4691b6p-1F, -0x1.a6fa4p-4F,
                             0x1.660f76p-6F,   -0x1.80bdf8p-9F, 0x1.807538p-13F};
constant float LOG1P[] = {-0x1.ffffd2p-2F, 0x1.554ddap-2F,  -0x1.ff2556p-3F,
                          0x1.935568p-3F,  -0x1.3a6736p-3F, 0x1.b53c48p-4F,
                          -0x1.d7efa8p-5F, 0x1.4a9226p-6F,  -0x1.b22adep-9F};
constant float ATAN[] = {-0x1.55553ep-2F, 0x1.9991ecp-3F,  -0x1.24211ap-3F,
                         0x1.c0946cp-4F,  -0x1.5825f2p-4F, 0x1.da9c2ep-5F,
                         -0x1.fe7d24p-6F, 0x1.6551e2p-7F,  -0x1.d5a1aap-10F};
constant float GELU[] = {-0x1.50827p-4F,  -0x1.680d94p0F,  0x1.03c052p0F,  0x1.092982p-2F,
                         -0x1.89992p-1F,  -0x1.36f748p-2F, 0x1.56a798p-1F, 0x1.3fc0b2p-1F,
                         -0x1.b24946p-2F, -0x1.81121cp-1F};

FUNCTION float horner(float x, constant const float* coefficients, uint count) {
  float sum = coefficients[count - 1];
  foreach (i, count - 1) sum = fma(sum, x, coefficients[count - 2 - i]);
  return sum;
}
#define POLYNOMIAL(x, coefficients) horner(x, coefficients, sizeof(coefficients) / sizeof(float))

// Returns a / b to about half an ULP on any device, for a finite a and a b from 1 to 2^30.
FUNCTION float divide(float a, float b) {
  const float reciprocal = native_recip(b);
  const float refined = fma(fma(-b, reciprocal, 1.0F), reciprocal, reciprocal);
  const float quotient = a * refined;
  return copysign(fma(fma(-quotient, b, a), refined, quotient), a);
}

// This stands for 2^n (1 + w). `exponent` is n, moved to where a float has its exponent.
typedef struct {
  float w;
  uint exponent;
} Exponential;

// Returns e^(u (v + v_low)), without rounding the product.
FUNCTION Exponential exp_of_product(float u, float v, float v_low) {
  const float shifted = fma(u * v, LOG2_E, ROUNDER);
  const float n = shifted - ROUNDER;
  const float r = fma(u, v, n * -LN2_HIGH) + fma(u, v_low, n * -LN2_LOW);
  const Exponential e = {fma(r * r, POLYNOMIAL(r, EXPM1), r), as_uint(shifted) << 23};
  return e;
}

FUNCTION Exponential exp_of(float z) {
  const float shifted = fma(z, LOG2_E, ROUNDER);
  const float n = shifted - ROUNDER;
  const float r = fma(n, -LN2_LOW, fma(n, -LN2_HIGH, z));
  const Exponential e = {fma(r * r, POLYNOMIAL(r, EXPM1), r), as_uint(shifted) << 23};
  return e;
}

// Returns v * 2^n, for n from -190 to 0.
FUNCTION float scale_down(float v, Exponential e) {
  return v * as_float(as_uint(0x1p64F) + e.exponent) * 0x1p-64F;
}

// Returns the exponential plus `addend`, for n from -126 to 127.
FUNCTION float plus(Exponential e, float addend) {
  const float power = as_float(as_uint(1.0F) + e.exponent);
  return fma(power, e.w, power + addend);
}

// Returns |x|, but no more than `most`. A NaN stays NaN.
FUNCTION float size_up_to(float x, float most) { return fabs(x) > most ? most : fabs(x); }

// Returns x * sigmoid(y), where y has the sign of x and e is e^-|y|. Beyond `size`, which is |x| up
// to a limit, the result is x or -0.
FUNCTION float gate(float x, float size, Exponential e) {
  const float quotient = divide(x < 0 ? fma(size, e.w, size) : size, scale_down(1 + e.w, e) + 1);
  return x > size ? x : copysign(x < 0 ? scale_down(quotient, e) : quotient, x);
}

FUNCTION float op_sigmoid(float x, float unused) {
  const Exponential parts = exp_of(-size_up_to(x, 120));
  const float e = scale_down(1 + parts.w, parts);
  return divide(x < 0 ? e : 1, e + 1);
}

FUNCTION float op_silu(float x, float unused) {
  const float size = size_up_to(x, 120);
  return gate(x, size, exp_of(-size));
}

FUNCTION float op_gelu_tanh(float x, float unused) {
  const float linear = 0x1.9884p0F, cubic = 0x1.2444f2p-4F;
  const float size = size_up_to(x, 11.5F);
  const float square = size * size;
  const float bracket = fma(square, cubic, linear);
  const float low = fma(fma(size, size, -square), cubic, fma(square, cubic, linear - bracket)) +
                    fma(square, 0x1.49b16ap-29F, 0x1.4cf50ep-18F);
  return gate(x, size, exp_of_product(-size, bracket, low));
}

FUNCTION float op_gelu(float x, float unused) {
  const float size = size_up_to(x, 14.5F);
  const float t = divide(size, fma(size, 1.25F, 3.125F));
  const float factor = fma(t, POLYNOMIAL(t - 0.375F, GELU), t);
  const Exponential e = exp_of_product(size, -0.5F * size, 0);
  return copysign(fmax(x, 0.0F) - scale_down(fma(factor, e.w, factor), e), x);
}

FUNCTION float op_elu(float x, float alpha) {
  return x < 0 ? alpha * plus(exp_of(fmax(x, -20.0F)), -1) : x;
}

FUNCTION float op_softplus(float x, float unused) {
  const Exponential parts = exp_of(-size_up_to(x, 120));
  const float e = scale_down(1 + parts.w, parts);
  return fmax(x, 0.0F) + fma(e * POLYNOMIAL(e, LOG1P), e, e);
}

FUNCTION float op_hard_swish(float x, float unused) {
  const float limited = x < -3 ? -3 : x;
  return limited * fmin((limited + 3) * 0x1.555556p-3F, 1.0F);
}

FUNCTION float op_tanh(float x, float unused) {
  const float size = size_up_to(x, 10);
  const float square = size * size;
  const float near = fma(POLYNOMIAL(square, TANH) * square, size, size);
  const float far = 1 - divide(2, plus(exp_of(2 * size), 1));
  return copysign(size < 0.625F ? near : far, x);
}

FUNCTION float op_erf(float x, float unused) {
  const float size = size_up_to(x, 4);
  const float near = fma(size, POLYNOMIAL(size * size, ERF), size);
  const float far = plus(exp_of(POLYNOMIAL(size, LOG_ERFC)), -1);
  return copysign(size < 0.875F ? near : far, x);
}

FUNCTION float op_atan(float x, float unused) {
  const float size = size_up_to(x, 0x1p30F);
  const float z = size > 1 ? divide(1, size) : size;
  const float bend = POLYNOMIAL(z * z, ATAN) * (z * z);
  return copysign(size > 1 ? HALF_PI_1 - (z + fma(bend, z, -HALF_PI_2)) : fma(bend, z, z), x);
}
