// The float ops that have one right answer.

FUNCTION float op_add(float a, float b) { return a + b; }
FUNCTION float op_sub(float a, float b) { return a - b; }
FUNCTION float op_mul(float a, float b) { return a * b; }
FUNCTION float op_prelu(float a, float b) { return a < 0 ? a * b : a; }
FUNCTION float op_round(float a, float b) { return rint(a); }
FUNCTION float op_floor(float a, float b) { return floor(a); }
FUNCTION float op_ceil(float a, float b) { return ceil(a); }
FUNCTION float op_square(float a, float b) { return a * a; }
FUNCTION float op_leaky_relu(float a, float alpha) { return op_prelu(a, alpha); }

// For f32 and bf16 the host asks for correctly rounded division. For f16 any will do: after one
// correction a quotient is exact if f32 holds it, and otherwise too close to cross a midpoint of
// f16. The residual is NaN or zero wherever an operand or the quotient is special.
FUNCTION float op_div(float a, float b) {
  const float quotient = a / b;
  if (!F16) return quotient;
  const float residual = fma(-quotient, b, a);
  return fabs(residual) > 0 ? quotient + residual / b : quotient;
}

FUNCTION float op_reciprocal(float a, float b) { return op_div(1, a); }

// The same holds for square roots.
FUNCTION float op_sqrt(float a, float b) {
  const float root = sqrt(a);
  if (!F16) return root;
  const float residual = fma(-root, root, a);
  return fabs(residual) > 0 ? root + residual / (2 * root) : root;
}

// For equal or unordered inputs this ORs the bits, which keeps a NaN and prefers -0 to +0.
FUNCTION float op_min(float a, float b) {
  return a < b ? a : b < a ? b : as_float(as_uint(a) | as_uint(b));
}
FUNCTION float op_max(float a, float b) { return -op_min(-a, -b); }

FUNCTION float op_squared_diff(float a, float b) {
  const float difference = to_float(to_bits(a - b));
  return difference * difference;
}
