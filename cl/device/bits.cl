// The ops that only move or combine bits, and so work on any device.

#define SIGN_BIT top_bit(sizeof(A_TYPE))

// These three are for floats.
FUNCTION Bits op_neg(Bits a, Bits b) { return a ^ SIGN_BIT; }
FUNCTION Bits op_abs(Bits a, Bits b) { return a & ~SIGN_BIT; }
FUNCTION Bits op_copysign(Bits a, Bits b) { return bitselect(a, b, SIGN_BIT); }

FUNCTION Bits op_and(Bits a, Bits b) { return a & b; }
FUNCTION Bits op_or(Bits a, Bits b) { return a | b; }
FUNCTION Bits op_xor(Bits a, Bits b) { return a ^ b; }
FUNCTION Bits op_not(Bits a, Bits b) { return ~a; }

// kernel.cl does the work of these.
FUNCTION Bits op_clamp(Bits a, Bits b) { return a; }
FUNCTION Bits op_select(Bits a, Bits b) { return a; }

#ifdef BOOLEAN
FUNCTION Bits element(A_TYPE a, B_TYPE b) { return OP(a != 0, b != 0) & 1; }
#else
FUNCTION Bits element(A_TYPE a, B_TYPE b) { return OP(a, b); }
#endif
