// The float rules in MPFR, sharing no arithmetic with the reference.
#pragma once

#include <mpfr.h>

#include <stdexcept>

#include "ew/types.hpp"

namespace ew::oracle {

class Real {
 public:
  explicit Real(mpfr_prec_t bits, double value = 0) {
    mpfr_init2(value_, bits);
    mpfr_set_d(value_, value, MPFR_RNDN);
  }
  Real(const Real&) = delete;
  Real& operator=(const Real&) = delete;
  ~Real() { mpfr_clear(value_); }

  mpfr_ptr operator*() { return value_; }
  double to_double() const { return mpfr_get_d(value_, MPFR_RNDN); }

 private:
  mpfr_t value_;
};

inline constexpr mpfr_rnd_t kNearest = MPFR_RNDN;

// The alpha that these tests give to leaky_relu and elu. Every float type holds it.
inline constexpr float kAlpha = 0.375;

// Sets `result` to x / (1 + exp(-gate)).
inline int apply_gate(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr gate) {
  mpfr_neg(result, gate, kNearest);
  mpfr_exp(result, result, kNearest);
  mpfr_add_d(result, result, 1, kNearest);
  return mpfr_div(result, x, result, kNearest);
}

// The activations that multiply x by a function of it.
inline int apply_gated(Op op, mpfr_ptr result, mpfr_srcptr x) {
  if (mpfr_inf_p(x) && mpfr_signbit(x)) return mpfr_set_d(result, -0.0, kNearest);
  if (op == Op::silu) return apply_gate(result, x, x);
  Real factor(mpfr_get_prec(result)), term(mpfr_get_prec(result), 2);
  if (op == Op::hard_swish) {
    mpfr_add_d(*factor, x, 3, kNearest);
    if (mpfr_cmp_d(*factor, 0) < 0) mpfr_set_d(*factor, 0, kNearest);
    if (mpfr_cmp_d(*factor, 6) > 0) mpfr_set_d(*factor, 6, kNearest);
    mpfr_mul(result, x, *factor, kNearest);
    return mpfr_div_d(result, result, 6, kNearest);
  }
  if (op == Op::gelu) {
    mpfr_sqrt(*term, *term, kNearest);
    mpfr_div(*factor, x, *term, kNearest);
    mpfr_neg(*factor, *factor, kNearest);
    mpfr_erfc(*factor, *factor, kNearest);
    mpfr_mul(result, x, *factor, kNearest);
    return mpfr_div_d(result, result, 2, kNearest);
  }
  mpfr_const_pi(*factor, kNearest);
  mpfr_div(*factor, *term, *factor, kNearest);
  mpfr_sqrt(*factor, *factor, kNearest);
  mpfr_mul_d(*term, x, 0.044715, kNearest);
  for (int i = 0; i < 2; ++i) mpfr_mul(*term, *term, x, kNearest);
  mpfr_add(*term, *term, x, kNearest);
  mpfr_mul(*term, *term, *factor, kNearest);
  mpfr_mul_d(*term, *term, 2, kNearest);
  return apply_gate(result, x, *term);
}

inline int apply_softplus(mpfr_ptr result, mpfr_srcptr x) {
  mpfr_abs(result, x, kNearest);
  mpfr_neg(result, result, kNearest);
  mpfr_exp(result, result, kNearest);
  const int inexact = mpfr_log1p(result, result, kNearest);
  return mpfr_cmp_d(x, 0) > 0 ? mpfr_add(result, result, x, kNearest) : inexact;
}

// Rounds each step to the precision of `result`. Returns MPFR's ternary value for the last one.
inline int apply(Op op, mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y) {
  const bool negative = mpfr_cmp_d(x, 0) < 0;
  const auto truth = [&](int holds) { return mpfr_set_d(result, holds != 0 ? 255 : 0, kNearest); };
  const bool unordered = mpfr_unordered_p(x, y) != 0;
  mpfr_set_nan(result);
  switch (op) {
    case Op::add: return mpfr_add(result, x, y, kNearest);
    case Op::sub: return mpfr_sub(result, x, y, kNearest);
    case Op::mul: return mpfr_mul(result, x, y, kNearest);
    case Op::div: return mpfr_div(result, x, y, kNearest);
    case Op::min: return unordered ? 0 : mpfr_min(result, x, y, kNearest);
    case Op::max: return unordered ? 0 : mpfr_max(result, x, y, kNearest);
    case Op::squared_diff:
      mpfr_sub(result, x, y, kNearest);
      return mpfr_sqr(result, result, kNearest);
    case Op::prelu:
      return negative ? mpfr_mul(result, x, y, kNearest) : mpfr_set(result, x, kNearest);
    case Op::pow: return mpfr_pow(result, x, y, kNearest);
    case Op::equal: return truth(mpfr_equal_p(x, y));
    case Op::not_equal: return truth(!mpfr_equal_p(x, y));
    case Op::greater: return truth(mpfr_greater_p(x, y));
    case Op::greater_equal: return truth(mpfr_greaterequal_p(x, y));
    case Op::less: return truth(mpfr_less_p(x, y));
    case Op::less_equal: return truth(mpfr_lessequal_p(x, y));
    case Op::rsqrt: mpfr_sqrt(result, x, kNearest); return mpfr_d_div(result, 1, result, kNearest);
    case Op::exp: return mpfr_exp(result, x, kNearest);
    case Op::log: return mpfr_log(result, x, kNearest);
    case Op::sin: return mpfr_sin(result, x, kNearest);
    case Op::round: return mpfr_roundeven(result, x);
    case Op::neg: return mpfr_neg(result, x, kNearest);
    case Op::abs: return mpfr_abs(result, x, kNearest);
    case Op::relu: return mpfr_nan_p(x) ? 0 : mpfr_max(result, x, *Real(2), kNearest);
    case Op::clamp:
    case Op::cast: return mpfr_set(result, x, kNearest);
    case Op::leaky_relu: return mpfr_mul_d(result, x, negative ? kAlpha : 1, kNearest);
    case Op::sqrt: return mpfr_sqrt(result, x, kNearest);
    case Op::square: return mpfr_sqr(result, x, kNearest);
    case Op::reciprocal: return mpfr_d_div(result, 1, x, kNearest);
    case Op::floor: return mpfr_floor(result, x);
    case Op::ceil: return mpfr_ceil(result, x);
    case Op::copysign: return mpfr_setsign(result, x, !mpfr_nan_p(y) && mpfr_signbit(y), kNearest);
    case Op::cos: return mpfr_cos(result, x, kNearest);
    case Op::atan: return mpfr_atan(result, x, kNearest);
    case Op::tanh: return mpfr_tanh(result, x, kNearest);
    case Op::erf: return mpfr_erf(result, x, kNearest);
    case Op::sigmoid: return apply_gate(result, *Real(2, 1), x);
    case Op::silu:
    case Op::gelu:
    case Op::gelu_tanh:
    case Op::hard_swish: return apply_gated(op, result, x);
    case Op::elu:
      if (!negative) return mpfr_set(result, x, kNearest);
      mpfr_expm1(result, x, kNearest);
      return mpfr_mul_d(result, result, kAlpha, kNearest);
    case Op::softplus: return apply_softplus(result, x);
    case Op::bit_and:
    case Op::bit_or:
    case Op::bit_xor:
    case Op::bit_not:
    case Op::select: break;
  }
  throw std::logic_error("not an op on real numbers");
}

}  // namespace ew::oracle
