// A vector of elements, packed into 32-bit words. Every program starts with this file, after the
// host's definitions:
//   OP                          the function to apply, such as op_add
//   INPUTS                      1, 2 or 3; the third input has bytes
//   A_TYPE, B_TYPE, OUT_TYPE    the integer types that hold one element of each tensor
//   A_FORMAT, OUT_FORMAT        which float those bits stand for, if any
//   CLAMPS                      whether the kernel can limit its results
//   LANES                       elements in a vector: 16 bytes of the widest of those
//   VECTORS                     vectors for each work-item
//   SATURATE, OUT_MIN, OUT_MAX  whether an integer result saturates, and where
// Some drivers split a load of 16 bytes or 8 halves into as many loads, so memory is moved in words
// and lanes are taken apart in registers.

#pragma OPENCL FP_CONTRACT OFF

// A GPU keeps vectors and views in registers only if every call is inlined. Forcing that on a CPU
// doubles the time of a build.
#if defined(__x86_64__) || defined(__aarch64__)
#define FUNCTION static
#else
#define FUNCTION static inline __attribute__((always_inline))
#endif
#define OUT_OF_LINE static __attribute__((noinline))

// This is a loop that the compiler unrolls.
#define foreach(i, count) _Pragma("unroll") for (uint i = 0; i < (count); ++i)

#define NOT_FLOAT 0
#define FORMAT_F32 1
#define FORMAT_F16 2
#define FORMAT_BF16 3

// This holds an element of any of the cell's tensors.
#if LANES == 2
typedef ulong Bits;
#else
typedef uint Bits;
#endif

// Words past LANES elements are unused.
typedef struct {
  uint word[4];
} Vector;

FUNCTION Vector from_words(uint4 words) {
  const Vector vector = {{words.x, words.y, words.z, words.w}};
  return vector;
}

FUNCTION uint4 to_words(Vector vector) {
  return (uint4)(vector.word[0], vector.word[1], vector.word[2], vector.word[3]);
}

FUNCTION Bits lane_mask(uint size) { return ~(Bits)0 >> (8 * (sizeof(Bits) - size)); }
FUNCTION Bits top_bit(uint size) { return (Bits)1 << (8 * size - 1); }

FUNCTION Bits get_lane(const Vector* vector, uint size, uint lane) {
  if (size == 8) return upsample(vector->word[2 * lane + 1], vector->word[2 * lane]);
  return vector->word[lane * size / 4] >> (lane * size % 4 * 8) & lane_mask(size);
}

FUNCTION int get_signed_lane(const Vector* vector, uint size, uint lane) {
  const uint below = 32 - 8 * size;
  return (int)(vector->word[lane * size / 4] << (below - lane * size % 4 * 8)) >> below;
}

// Reads a lane as a value of `type`, in a form that compilers turn into one bit-field instruction.
#define LANE_AS(type, vector, lane)                                                       \
  (type)((type) - 1 < 0 && sizeof(type) < 8 ? get_signed_lane(vector, sizeof(type), lane) \
                                            : get_lane(vector, sizeof(type), lane))

// Sets a lane, which must still be zero.
FUNCTION void set_lane(Vector* vector, uint size, uint lane, Bits bits) {
  vector->word[lane * size / 4] |= (uint)(bits & lane_mask(size)) << (lane * size % 4 * 8);
  if (size == 8) vector->word[2 * lane + 1] = (uint)((ulong)bits >> 32);
}

FUNCTION Vector splat(uint size, Bits bits) {
  if (size == 8) return from_words(as_uint4((ulong2)(bits)));
  return from_words((uint4)((uint)bits * (0xFFFFFFFFU / (uint)lane_mask(size))));
}

// Drops lane 0 and makes `bits` the last lane. A loop over lanes that is not unrolled uses this,
// since a lane number that is not constant would move the vector from registers to memory.
FUNCTION void shift_lanes(Vector* vector, uint size, Bits bits) {
#if LANES == 2
  Vector shifted = {{0}};
  set_lane(&shifted, size, 0, get_lane(vector, size, 1));
  set_lane(&shifted, size, 1, bits);
  *vector = shifted;
#else
  const uint last = LANES * size / 4 - 1;
  foreach (i, last + 1) {
    const uint above = i == last ? bits : vector->word[(i + 1) % 4];
    vector->word[i] = (uint)(upsample(above, vector->word[i]) >> (8 * size));
  }
#endif
}

// Adding this to a float under 2^22 in size rounds it to a whole number, ties to even, and leaves
// that number in the low bits.
#define ROUNDER 0x1.8p23F
