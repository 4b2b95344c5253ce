// The last steps in making a quantized result, which is held as a magnitude and a sign.

enum { HALF_EVEN, HALF_AWAY, HALF_UP };  // These match ew::Rounding.

// Returns the magnitude to which `below` + 1/2 rounds.
FUNCTION int break_tie(int below, bool negative, uint rounding) {
  return below + (rounding == HALF_EVEN ? below & 1 : rounding == HALF_AWAY || !negative);
}

// Returns a qsymm16 code.
FUNCTION uint to_code(int size, bool negative) {
  return negative ? -min(size, 32768) : min(size, 32767);
}
