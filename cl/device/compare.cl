// Comparisons of any type. The host turns `greater` into `less` by exchanging the inputs.

#define op_equal(a, b) ((a) == (b))
#define op_not_equal(a, b) ((a) != (b))
#define op_less(a, b) ((a) < (b))
#define op_less_equal(a, b) ((a) <= (b))

#if defined(QUANTIZED)

// Whole numbers that order every pair of codes as the scales do.
#define HAS_CONSTANTS
typedef struct {
  int a_weight, a_bias;
  int b_weight, b_bias;
} Constants;

FUNCTION uint element(A_TYPE a, B_TYPE b, Constants k) {
  return OP(a * k.a_weight + k.a_bias, b * k.b_weight + k.b_bias) ? 255 : 0;
}

#elif defined(FLOATING)
FUNCTION uint element(A_TYPE a, B_TYPE b) { return OP(to_float(a), to_float(b)) ? 255 : 0; }
#else
FUNCTION uint element(A_TYPE a, B_TYPE b) { return OP(a, b) ? 255 : 0; }
#endif
