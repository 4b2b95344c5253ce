// 8-bit quantized arithmetic: estimate in f32, and leave vectors with a lane near a tie to a table.
// The host runs this same estimate on every pair of codes to find how near is too near, so the two
// must change together: see cl/op_list.cpp.

#define HAS_CONSTANTS
#define HAS_COMPUTE

// A byte becomes a float without a conversion or a shift, by being merged into a `magic` float
// whose significand has its units place where the byte lies. Index 0 is for the low byte of a
// 16-bit half-word, and index 1 for the high byte. For signed codes the merge also flips the top
// bit, which makes them unsigned.
typedef struct {
  uint magic[2];
  float a_zero[2], b_zero[2];  // The zero points, merged in the same way.
  float ratio;                 // The weight of b relative to that of a.
  float scale, out_zero;       // These turn an op's value into an unsigned code.
  uint out_flip;               // XOR with this turns four such codes into the output's bytes.
  float residual_limit;        // A vector with a residual this large is looked up in the table.
} Constants;

FUNCTION float op_add(float x, float y, float ratio) { return fma(y, ratio, x); }
FUNCTION float op_mul(float x, float y, float ratio) { return x * y; }
FUNCTION float op_min(float x, float y, float ratio) { return fmin(x, y * ratio); }
FUNCTION float op_max(float x, float y, float ratio) { return fmax(x, y * ratio); }
FUNCTION float op_prelu(float x, float y, float ratio) { return x < 0 ? x * y * ratio : x; }

// The addend changes only a divisor of zero, and so makes 0 / 0 give zero.
FUNCTION float op_div(float x, float y, float ratio) { return x / (y + 0x1p-60F); }

FUNCTION float op_squared_diff(float x, float y, float ratio) {
  const float difference = op_add(x, y, ratio);
  return difference * difference;
}

FUNCTION float steps_of(const Vector* codes, uint lane, uint magic, float zero) {
  return as_float((get_lane(codes, 2, lane / 2) & (0xFFU << (lane % 2 * 8))) ^ magic) - zero;
}

OUT_OF_LINE uint4 look_up(uint4 a_words, uint4 b_words, global const uchar* table) {
  const Vector a = from_words(a_words);
  const Vector b = from_words(b_words);
  Vector out = {{0}};
  foreach (lane, LANES) {
    set_lane(&out, 1, lane, table[get_lane(&a, 1, lane) << 8 | get_lane(&b, 1, lane)]);
  }
  return to_words(out);
}

FUNCTION Vector compute(Vector a, Vector b, Constants k, global const uchar* table) {
  Vector out = {{0}};
  float codes[LANES];
  foreach (lane, LANES) {
    const float x = steps_of(&a, lane, k.magic[lane % 2], k.a_zero[lane % 2]);
    const float y = steps_of(&b, lane, k.magic[lane % 2], k.b_zero[lane % 2]);
    codes[lane] = fmin(fma(OP(x, y, k.ratio), k.scale, k.out_zero), 255.0F);
    // Every other way to round, clamp and pack gives a GPU's integer unit more work.
    out.word[lane / 4] += convert_uint_sat_rte(codes[lane]) << (lane % 4 * 8);
  }
  foreach (i, 4) out.word[i] ^= k.out_flip;
  if (k.residual_limit > 0.5F) return out;

  float residual = 0;  // The furthest that an estimate is from a whole number.
  foreach (lane, LANES)
    residual = fmax(residual, fabs(codes[lane] - ((codes[lane] + ROUNDER) - ROUNDER)));
  return residual < k.residual_limit ? out : from_words(look_up(to_words(a), to_words(b), table));
}
