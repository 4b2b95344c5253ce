// Applies a float op to one lane. A unary op gets `alpha` as its second operand.

#define HAS_CONSTANTS
typedef float Constants;

FUNCTION uint element(A_TYPE a, B_TYPE b, Constants alpha) {
  return to_bits(OP(to_float(a), INPUTS > 1 ? to_float(b) : alpha));
}
