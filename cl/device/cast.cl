// Casts between types that are not quantized. Signs, bool and the overflow policy are constants, so
// that all the casts between two sizes of integer share a program.

#define HAS_CONSTANTS
typedef struct {
  // An integer input's key is its bits XOR `flip`, which is its value plus `flip`.
  ulong flip;
  // The limits of that key. For a float input they are the limits of the output.
  long low, high;
  ulong to_bool;
} Constants;

#if A_FORMAT != NOT_FLOAT

FUNCTION Bits element(A_TYPE a, B_TYPE b, Constants k) {
  const float x = to_float(a);
  if (OUT_FORMAT != NOT_FLOAT) return to_bits(x);
  // NVIDIA's driver turns NaN into the lowest long, against the specification.
  if (sizeof(OUT_TYPE) == 8) return isnan(x) ? 0 : convert_long_sat(x);
  if (sizeof(OUT_TYPE) == 4) return k.low == 0 ? convert_uint_sat(x) : convert_int_sat(x);
  if (sizeof(OUT_TYPE) == 1 && k.to_bool) return (a & ~top_bit(sizeof(A_TYPE))) != 0;
  return clamp(convert_int_sat(x), (int)k.low, (int)k.high);
}

#else

// Keeps the 24 leading bits, and sets the last of them if any other was set. Rounding the result to
// f32 and then to bf16 is then the same as rounding the integer once.
FUNCTION Bits round_to_odd(Bits size) {
  const Bits dropped = size == 0 ? 0 : ~(Bits)0 >> clz(size) >> 24;
  return (size | ((size & dropped) + dropped)) & ~dropped;
}

FUNCTION Bits element(A_TYPE a, B_TYPE b, Constants k) {
  const Bits flip = k.flip;
  const Bits key = clamp(a ^ flip, (Bits)k.low, (Bits)k.high);
  if (OUT_FORMAT == NOT_FLOAT) return key - flip;
  if (sizeof(A_TYPE) < 4) return to_bits((float)(int)(key - flip));
  const Bits size = abs_diff(key, flip);
  const float rounded = (float)(OUT_FORMAT == FORMAT_BF16 ? round_to_odd(size) : size);
  return to_bits(key < flip ? -rounded : rounded);
}

#endif
