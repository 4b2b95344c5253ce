// The f32 and bf16 ops that a device without subnormals can compute exactly at little cost. They
// decide on the inputs' bits, which such a device does not flush. Here `a` and `b` are f32 bits.

#define SIZE(a) ((a) & 0x7FFFFFFFU)
#define TRUTH(condition) ((condition) ? 255 : 0)

FUNCTION bool are_ordered(uint a, uint b) { return max(SIZE(a), SIZE(b)) <= 0x7F800000U; }

// The keys are in the order of the values, and both zeros have the same one.
FUNCTION int key_of(uint a) { return a >> 31 ? -(int)SIZE(a) : (int)a; }

FUNCTION uint op_equal(uint a, uint b) {
  return TRUTH(are_ordered(a, b) && key_of(a) == key_of(b));
}
FUNCTION uint op_not_equal(uint a, uint b) { return TRUTH(!op_equal(a, b)); }
FUNCTION uint op_less(uint a, uint b) { return TRUTH(are_ordered(a, b) && key_of(a) < key_of(b)); }
FUNCTION uint op_less_equal(uint a, uint b) { return op_less(a, b) | op_equal(a, b); }

// For equal or unordered inputs this ORs the bits, which keeps a NaN and prefers -0 to +0.
FUNCTION uint op_min(uint a, uint b) { return op_less(a, b) ? a : op_less(b, a) ? b : a | b; }
FUNCTION uint op_max(uint a, uint b) {
  const uint sign = 0x80000000U;
  return op_min(a ^ sign, b ^ sign) ^ sign;
}

// A subnormal rounds to the same whole number as a tiny normal number of its sign does.
FUNCTION float made_normal(uint a) { return as_float(SIZE(a) - 1 < 0x7FFFFFU ? a | 0x800000U : a); }

FUNCTION uint op_round(uint a, uint b) { return as_uint(rint(made_normal(a))); }
FUNCTION uint op_floor(uint a, uint b) { return as_uint(floor(made_normal(a))); }
FUNCTION uint op_ceil(uint a, uint b) { return as_uint(ceil(made_normal(a))); }

// Every result is a value of the output's type, so a bf16 needs no rounding.
FUNCTION uint element(A_TYPE a, B_TYPE b) {
  const uint shift = A_FORMAT == FORMAT_BF16 ? 16 : 0;
  return OP((uint)a << shift, (uint)b << shift) >> (OUT_FORMAT == NOT_FLOAT ? 0 : shift);
}
