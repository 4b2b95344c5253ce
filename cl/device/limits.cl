// The clamp that may follow an op. It works on bits, so one program serves signed integers,
// unsigned ones, codes and floats, with a clamp or without.

// An element's key is its bits XOR a flip, and the keys are in the order of the values.
typedef struct {
  ulong low, high;
  ulong low_key, high_key;
  ulong flip, flip_if_negative;
  uint largest_size;  // An element is NaN if its bits, less the top one, are above this.
  uint apply;
} Limits;

FUNCTION Vector limit(Vector in, const Limits* limits) {
  const uint size = sizeof(OUT_TYPE);
  const Bits flip = limits->flip, low_key = limits->low_key, high_key = limits->high_key;
  Vector out = {{0}};
  foreach (lane, LANES) {
    Bits bits = get_lane(&in, size, lane);
    if (size == 1 || size == 8) {  // No float has these sizes.
      bits = clamp(bits ^ flip, low_key, high_key) ^ flip;
    } else {
      const Bits key = bits ^ (bits >= top_bit(size) ? (Bits)limits->flip_if_negative : flip);
      const Bits limited = key < low_key ? limits->low : key > high_key ? limits->high : bits;
      bits = (bits & ~top_bit(size)) > limits->largest_size ? bits : limited;
    }
    set_lane(&out, size, lane, bits);
  }
  return out;
}
