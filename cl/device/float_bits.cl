// Every float type is computed in f32. With p significand bits in f16 or bf16, f32 has at least
// 2p + 2, so rounding an f32 sum, product or quotient to those is correct rounding. No f16 is
// subnormal in f32.

#define FLOATING
#define F16 (A_FORMAT == FORMAT_F16)

FUNCTION float to_float(uint bits) {
#if F16
  const ushort narrow = bits;
  return vload_half(0, (const private half*)&narrow);
#else
  return as_float(A_FORMAT == FORMAT_BF16 ? bits << 16 : bits);
#endif
}

FUNCTION uint to_bits(float value) {
#if OUT_FORMAT == FORMAT_F16
  ushort bits;
  vstore_half_rte(value, 0, (private half*)&bits);
  return bits;
#elif OUT_FORMAT == FORMAT_BF16
  return isnan(value) ? 0x7FC0 : (as_uint(value) + 0x7FFF + (as_uint(value) >> 16 & 1)) >> 16;
#else
  return as_uint(value);
#endif
}
