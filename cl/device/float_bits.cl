// Both float types are computed in f32. That has over 2p + 2 bits of f16's p, so rounding its sum,
// product or quotient again is correct rounding; and no f16 is subnormal there.

#define FLOATING
#define F16 (LANES == 8)

#if F16
FUNCTION float to_float(ushort bits) { return vload_half(0, (const private half*)&bits); }

FUNCTION ushort to_bits(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (private half*)&bits);
  return bits;
}
#else
FUNCTION float to_float(uint bits) { return as_float(bits); }
FUNCTION uint to_bits(float value) { return as_uint(value); }
#endif
