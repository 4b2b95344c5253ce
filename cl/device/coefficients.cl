// Printed by coefficients.sollya, which says what each polynomial stands for.

#define LOG2_E (0x1.715476p0F)
#define LN2 (0x1.62e43p-1F)
#define LN2_HIGH (0x1.62e4p-1F)
#define LN2_LOW (0x1.7f7d1cp-20F)
#define TWELFTH (0x1.555556p-4F)
#define HALF_PI_1 (0x1.921fb6p0F)
#define HALF_PI_2 (-0x1.777a5cp-25F)
#define HALF_PI_3 (-0x1.ee59dap-50F)
#define HALF_PI_Q62 7244019458077122842L

// The bits of 2/pi, from 32 places before the point.
constant uint TWO_OVER_PI[] = {0,           2734261102U, 1313084713U, 4230436817U,
                               4113882560U, 3680671129U, 1011060801U, 4266746795U};

#if F16

// Relative error of the whole function under 2^-17.
FUNCTION float exp_tail(float x) {
  float sum = 0x1.52249ap-5F;
  sum = fma(sum, x, 0x1.571cfep-3F);
  return fma(sum, x, 0x1.0006b8p-1F);
}

// Relative error of the whole function under 2^-19.
FUNCTION float log_tail(float x) {
  float sum = 0x1.e96536p-4F;
  sum = fma(sum, x, -0x1.7ca974p-3F);
  sum = fma(sum, x, 0x1.a2cd18p-3F);
  sum = fma(sum, x, -0x1.fe580ep-3F);
  sum = fma(sum, x, 0x1.553054p-2F);
  return fma(sum, x, -0x1.00011cp-1F);
}

// Relative error of the whole function under 2^-18.
FUNCTION float sin_tail(float x) {
  float sum = 0x1.0b491cp-7F;
  return fma(sum, x, -0x1.5542d6p-3F);
}

// Relative error of the whole function under 2^-15.
FUNCTION float cos_tail(float x) {
  float sum = 0x1.4b0eeep-5F;
  return fma(sum, x, -0x1.ffbc4ap-2F);
}

#else

// Relative error of the whole function under 2^-28.
FUNCTION float exp_tail(float x) {
  float sum = 0x1.694cd2p-10F;
  sum = fma(sum, x, 0x1.123988p-7F);
  sum = fma(sum, x, 0x1.555a26p-5F);
  sum = fma(sum, x, 0x1.555492p-3F);
  return fma(sum, x, 0x1.fffffap-2F);
}

// Relative error of the whole function under 2^-27.
FUNCTION float log_tail(float x) {
  float sum = -0x1.38472ap-4F;
  sum = fma(sum, x, 0x1.0860cep-3F);
  sum = fma(sum, x, -0x1.0f3fa6p-3F);
  sum = fma(sum, x, 0x1.226dfcp-3F);
  sum = fma(sum, x, -0x1.5425c4p-3F);
  sum = fma(sum, x, 0x1.99a41ap-3F);
  sum = fma(sum, x, -0x1.000432p-2F);
  sum = fma(sum, x, 0x1.55555p-2F);
  return fma(sum, x, -0x1.fffff8p-2F);
}

// Relative error of the whole function under 2^-27.
FUNCTION float sin_tail(float x) {
  float sum = -0x1.990f92p-13F;
  sum = fma(sum, x, 0x1.1106aep-7F);
  return fma(sum, x, -0x1.555544p-3F);
}

// Relative error of the whole function under 2^-32.
FUNCTION float cos_tail(float x) {
  float sum = 0x1.999998p-16F;
  sum = fma(sum, x, -0x1.6c0b06p-10F);
  sum = fma(sum, x, 0x1.555548p-5F);
  return fma(sum, x, -0x1p-1F);
}

#endif

// Relative error of the whole function under 2^-37.
FUNCTION float long_log_tail(float x) {
  float sum = 0x1.e2f2ep-12F;
  sum = fma(sum, x, 0x1.2438f4p-9F);
  sum = fma(sum, x, 0x1.999a7ap-7F);
  return fma(sum, x, -0x1.0201b6p-28F);
}
