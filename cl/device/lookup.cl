// 8-bit quantized unary ops: the table has the result for every input.

#define HAS_COMPUTE
FUNCTION Vector compute(Vector a, Vector b, uint constants, global const uchar* table) {
  Vector out = {{0}};
  foreach (lane, LANES) set_lane(&out, 1, lane, table[get_lane(&a, 1, lane)]);
  return out;
}
