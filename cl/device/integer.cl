// Integer arithmetic in up to 32 bits: the exact result, then the overflow policy. Wrapping is left
// to the store, which keeps the low bits.

// `Exact` is wide enough for any result except a product of unsigned values, which needs
// `Magnitude`.
#if LANES == 4
typedef long Exact;
typedef ulong Magnitude;
#else
typedef int Exact;
typedef uint Magnitude;
#endif

FUNCTION uint apply_policy(Exact value) {
  return (uint)(SATURATE ? min(max(value, (Exact)OUT_MIN), (Exact)OUT_MAX) : value);
}

FUNCTION uint apply_policy_to_product(Magnitude a, Magnitude b) {
  return (uint)(SATURATE ? min(a * b, (Magnitude)OUT_MAX) : a * b);
}

FUNCTION uint op_add(Exact a, Exact b) { return apply_policy(a + b); }
FUNCTION uint op_sub(Exact a, Exact b) { return apply_policy(a - b); }
FUNCTION uint op_mul(Exact a, Exact b) {
  return OUT_MIN == 0 ? apply_policy_to_product(a, b) : apply_policy(a * b);
}
FUNCTION uint op_min(Exact a, Exact b) { return (uint)min(a, b); }
FUNCTION uint op_max(Exact a, Exact b) { return (uint)max(a, b); }
FUNCTION uint op_prelu(Exact a, Exact b) { return apply_policy(a * (a < 0 ? b : 1)); }
FUNCTION uint op_neg(Exact a, Exact b) { return apply_policy(-a); }
FUNCTION uint op_abs(Exact a, Exact b) { return apply_policy(a < 0 ? -a : a); }

FUNCTION uint op_squared_diff(Exact a, Exact b) {
  const Exact distance = a < b ? b - a : a - b;
  return apply_policy_to_product(distance, distance);
}

FUNCTION uint op_div(Exact a, Exact b) {
#if LANES == 4
  if (b == 0) return 0;
  return b == -1 ? apply_policy(-a) : (uint)((A_TYPE)a / (B_TYPE)b);
#else
  // A quotient that is not whole is at least 2^-16 of itself away from a whole number. The factor
  // lifts a whole quotient clear of the division's error, which is at most 2.5 ULP.
  const float quotient = (float)a * (1 + 0x1p-19F) / (float)b;
  return apply_policy((int)(b == 0 ? 0 : quotient));
#endif
}

FUNCTION uint element(A_TYPE a, B_TYPE b) { return OP(a, b); }
