#include "reference/tflite.hpp"

#include <algorithm>
#include <cmath>

#include "reference/ops/record.hpp"

namespace ew::reference {
namespace {

constexpr std::int64_t kTwoTo31 = std::int64_t{1} << 31;

// The furthest that a code of the tensor lies from its zero point.
std::int64_t reach_of(const TensorInfo& tensor) {
  const std::int64_t zero = tensor.quantization.zero_point;
  return std::max(info(tensor.type).max - zero, zero - info(tensor.type).min);
}

bool has_tflite_arithmetic(const Cell& cell) {
  if (cell.op == Op::cast)
    return is_quantized(cell.out) && (is_quantized(cell.a()) || cell.a() == Type::f32);
  if (cell.op == Op::squared_diff) return cell.a() == Type::qasymm8_signed;
  if (cell.op == Op::add || cell.op == Op::sub || cell.op == Op::mul) return is_quantized(cell.a());
  return kQuantized8.has(cell.a()) &&
         (is_comparison(cell.op) || cell.op == Op::prelu || cell.op == Op::leaky_relu);
}

}  // namespace

TfliteMultiplier TfliteMultiplier::of(double factor) {
  int exponent = 0;
  const std::int64_t fraction = std::llround(std::ldexp(std::frexp(factor, &exponent), 31));
  const TfliteMultiplier multiplier = fraction == kTwoTo31
                                          ? TfliteMultiplier{fraction / 2, exponent + 1}
                                          : TfliteMultiplier{fraction, exponent};
  return multiplier.exponent < -31 ? TfliteMultiplier() : multiplier;
}

bool TfliteMultiplier::takes(std::int64_t magnitude) const {
  return exponent < 31 && magnitude << std::max(exponent, 0) < kTwoTo31;
}

// A right shift of a negative number rounds down.
std::int64_t TfliteMultiplier::scale(std::int64_t value, TfliteRounding rounding) const {
  if (rounding == TfliteRounding::once)
    return (value * fraction + (std::int64_t{1} << (30 - exponent))) >> (31 - exponent);
  const std::int64_t high = ((value << std::max(exponent, 0)) * fraction + kTwoTo31 / 2) >> 31;
  const std::int64_t divisor = std::int64_t{1} << std::max(-exponent, 0);
  return (high + (high < 0 ? -divisor : divisor) / 2) / divisor;
}

Status check_tflite_cell(const Cell& cell) {
  if (has_tflite_arithmetic(cell)) return {};
  return Status::literal(Code::unsupported, "ewcheck does not have TFLite's arithmetic for it");
}

TfliteKernel::TfliteKernel(const Problem& problem, TfliteRounding rounding)
    : problem_(problem),
      rounding_(rounding),
      low_(info(problem.cell.out).min),
      high_(info(problem.cell.out).max) {
  if (const std::optional<Clamp>& clamp = problem.parameters.clamp) {
    const std::int64_t low = quantize(static_cast<float>(std::get<double>(clamp->low)));
    high_ = quantize(static_cast<float>(std::get<double>(clamp->high)));
    low_ = low;
  }
}

Result<TfliteKernel> TfliteKernel::make(const Problem& problem, TfliteRounding rounding) {
  if (const Status status = check_tflite_cell(problem.cell); !status) return status;
  TfliteKernel kernel(problem, rounding);
  if (const Status status = kernel.choose_multipliers(); !status) return status;
  return kernel;
}

Status TfliteKernel::choose_multipliers() {
  const Op op = problem_.cell.op;
  const float s1 = problem_.a().quantization.scale;
  const float s2 = problem_.b().quantization.scale;
  const float so = problem_.out.quantization.scale;
  const std::int64_t x = reach_of(problem_.a());
  const std::int64_t y = reach_of(problem_.b());
  bool fits = true;
  // `magnitude` is that of the largest value that the multiplier will scale.
  const auto multiplier = [&](double factor, std::int64_t magnitude) {
    const TfliteMultiplier chosen = TfliteMultiplier::of(std::min(factor, 0x1p40));
    fits = fits && chosen.takes(magnitude);
    return chosen;
  };

  if (op == Op::add || op == Op::sub || op == Op::squared_diff) {
    const bool squares = op == Op::squared_diff;
    headroom_ = 1 << (squares ? 7 : problem_.cell.a() == Type::qsymm16 ? 15 : 20);
    const auto headroom = static_cast<double>(headroom_);
    const double common = 2 * double{std::max(s1, s2)};
    first_ = multiplier(s1 / common, x * headroom_);
    second_ = multiplier(s2 / common, y * headroom_);
    const double last =
        squares ? common * common / (headroom * headroom * so) : common / (headroom * so);
    last_ = multiplier(last, 1);
    if (last_.exponent > 0) {
      return Status::literal(Code::unsupported,
                             "TFLite has no result where the output's scale is this small");
    }
  } else if (op == Op::mul) {
    last_ = multiplier(double{s1} * s2 / so, x * y);
  } else if (is_comparison(op)) {
    headroom_ = 256;
    first_ = multiplier(s1, x * headroom_);
    second_ = multiplier(s2, y * headroom_);
    if (std::max(s1, s2) >= 1) {
      return Status::literal(Code::unsupported, "TFLite compares only at scales below 1");
    }
  } else if (op == Op::prelu) {
    first_ = multiplier(s1 / so, x);
    second_ = multiplier(s1 * s2 / so, x * y);
  } else if (is_quantized(problem_.cell.a())) {
    first_ = multiplier(double{s1} / so, x);
    second_ = multiplier(double{s1} * std::abs(problem_.parameters.alpha.value_or(1)) / so, x);
  }
  if (fits) return {};
  return Status::literal(Code::unsupported, "TFLite's left shift can overflow with these scales");
}

// TFLite leaves NaN undefined. It gives the zero point here, as in ewcheck's own semantics.
std::int64_t TfliteKernel::quantize(float value) const {
  const Quantization out = problem_.out.quantization;
  const double steps = std::isnan(value) ? 0 : std::round(value / out.scale);
  return static_cast<std::int64_t>(
      std::clamp(steps + out.zero_point, static_cast<double>(low_), static_cast<double>(high_)));
}

std::int64_t TfliteKernel::steps(std::int64_t x, std::int64_t y) const {
  const Op op = problem_.cell.op;
  if (op == Op::mul) return last_.scale(x * y, rounding_);
  if (op == Op::cast) return first_.scale(x, rounding_);
  if (op == Op::prelu) return x >= 0 ? first_.scale(x, rounding_) : second_.scale(x * y, rounding_);
  if (op == Op::leaky_relu) {
    if (x >= 0) return first_.scale(x, rounding_);
    return second_.scale(x, rounding_) * (*problem_.parameters.alpha < 0 ? -1 : 1);
  }
  const std::int64_t a = first_.scale(x * headroom_, rounding_);
  const std::int64_t b = second_.scale(y * headroom_, rounding_);
  return last_.scale(op == Op::add ? a + b : op == Op::sub ? a - b : (a - b) * (a - b), rounding_);
}

bool TfliteKernel::compare(std::int64_t x, std::int64_t y) const {
  const std::int64_t a = first_.scale(x * headroom_, rounding_);
  const std::int64_t b = second_.scale(y * headroom_, rounding_);
  return record_of(problem_.cell.op).definition.integer({a, b, 0}) != 0;
}

Bits TfliteKernel::evaluate(const Operands& operands) const {
  const Cell& cell = problem_.cell;
  if (is_float(cell.a()))
    return from_integer(cell.out, quantize(static_cast<float>(to_real(cell.a(), operands[0]))));
  const std::int64_t x = to_integer(cell.a(), operands[0]) - problem_.a().quantization.zero_point;
  const std::int64_t y = to_integer(cell.b(), operands[1]) - problem_.b().quantization.zero_point;
  if (is_comparison(cell.op)) return compare(x, y) ? UINT8_MAX : 0;
  return from_integer(cell.out,
                      std::clamp(steps(x, y) + problem_.out.quantization.zero_point, low_, high_));
}

}  // namespace ew::reference
