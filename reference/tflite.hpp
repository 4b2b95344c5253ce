// The integer arithmetic of TFLite's reference kernels, as in LiteRT 2.4.1. It is not ewcheck's
// semantics, but what ports of TFLite have to match. docs/runtimes.md gives the steps.
#pragma once

#include "core/element.hpp"
#include "core/problem.hpp"

namespace ew::reference {

// How a product with a multiplier is rounded: twice as usual, or once as in a build with
// TFLITE_SINGLE_ROUNDING.
enum class TfliteRounding { twice, once };

// A real factor as TFLite holds it: `fraction` / 2^31 * 2^`exponent`.
struct TfliteMultiplier {
  std::int64_t fraction = 0;
  int exponent = 0;

  // The factor must be finite and not negative.
  static TfliteMultiplier of(double factor);

  // Whether every value up to this magnitude stays within 32 bits when it is shifted left.
  bool takes(std::int64_t magnitude) const;

  std::int64_t scale(std::int64_t value, TfliteRounding rounding) const;
};

// Declines a cell for which TFLite has no integer arithmetic of its own.
Status check_tflite_cell(const Cell& cell);

class TfliteKernel {
 public:
  // Declines scales with which TFLite aborts, overflows or gives garbage. It ignores the rounding
  // mode.
  static Result<TfliteKernel> make(const Problem& problem, TfliteRounding rounding);

  Bits evaluate(const Operands& operands) const;

 private:
  TfliteKernel(const Problem& problem, TfliteRounding rounding);

  Status choose_multipliers();
  std::int64_t quantize(float value) const;
  std::int64_t steps(std::int64_t x, std::int64_t y) const;
  bool compare(std::int64_t x, std::int64_t y) const;

  Problem problem_;
  TfliteRounding rounding_;
  // An input is multiplied by `headroom_` and then scaled by its multiplier. prelu and leaky_relu
  // use the first for an input that is not negative, and the second otherwise.
  std::int64_t headroom_ = 1;
  TfliteMultiplier first_, second_, last_;
  std::int64_t low_, high_;  // The codes to which a result is clamped.
};

}  // namespace ew::reference
