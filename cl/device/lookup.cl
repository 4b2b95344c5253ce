// 8-bit quantized ops for which the table has the result of every input, or of every pair.

#define HAS_COMPUTE
FUNCTION Vector compute(Vector a, Vector b, uint constants, global const uchar* table) {
  Vector out = {{0}};
#if INPUTS == 1
  foreach (lane, LANES) set_lane(&out, 1, lane, table[get_lane(&a, 1, lane)]);
#else
  foreach (lane, LANES) {
    set_lane(&out, 1, lane, table[get_lane(&a, 1, lane) << 8 | get_lane(&b, 1, lane)]);
  }
#endif
  return out;
}
