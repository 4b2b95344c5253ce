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

// Rounds each step to the precision of `result`. Returns MPFR's ternary value for the last one.
inline int apply(Op op, mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y) {
  constexpr mpfr_rnd_t kNearest = MPFR_RNDN;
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
      return mpfr_cmp_d(x, 0) < 0 ? mpfr_mul(result, x, y, kNearest)
                                  : mpfr_set(result, x, kNearest);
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
  }
  throw std::logic_error("not an op");
}

}  // namespace ew::oracle
