// Both float types are computed in f32. With p significand bits in f16, f32 has at least 2p + 2, so
// rounding an f32 sum, product or quotient to f16 is correct rounding. No f16 is subnormal in f32.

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
