// The float ops that touch only the sign bit, and so work on any device.

#define SIGN_BIT (1U << (8 * sizeof(A_TYPE) - 1))

FUNCTION uint op_neg(uint a) { return a ^ SIGN_BIT; }
FUNCTION uint op_abs(uint a) { return a & ~SIGN_BIT; }

FUNCTION uint element(A_TYPE a, B_TYPE b) { return OP(a); }
