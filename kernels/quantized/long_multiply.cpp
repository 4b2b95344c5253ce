// The parameters of ops/quantized/long_multiply.hpp.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

// A weight has 21 fraction bits; the sum drops the last 8.
constexpr double kWeightUnit = 0x1p21;
constexpr double kSumUnit = 0x1p13;

// Removes the lowest digit from the weight and returns it. A digit is from -128 to 127.
std::int8_t take_digit(std::int32_t& weight) {
  const auto digit = static_cast<std::int8_t>(weight);
  weight = (weight - digit) / 256;
  return digit;
}

}  // namespace

std::optional<LongMultiplyParams> make_long_multiply(const Cell& cell, const Quantizations& quant) {
  const auto [factor_a, factor_b] = sum_factors(cell, quant);
  // The sum has to fit in 16 bits, of which 5 are fraction bits.
  if (255 * (std::abs(factor_a) + std::abs(factor_b)) + 258 >= 1024) return std::nullopt;

  auto a = static_cast<std::int32_t>(std::round(factor_a * kWeightUnit));
  auto b = static_cast<std::int32_t>(std::round(factor_b * kWeightUnit));
  // This bounds the error in the sum's units. The 0.01 covers the roundings of the f64 definition.
  const double error = (largest_offset(cell.a(), quant.a) * std::abs(a - factor_a * kWeightUnit) +
                        largest_offset(cell.b(), quant.b) * std::abs(b - factor_b * kWeightUnit)) /
                           256 +
                       0.01;
  const double centre = static_cast<double>(info(cell.a()).min) + 128;
  const double exact_bias =
      ((centre - quant.a.zero_point) * a + (centre - quant.b.zero_point) * b) / 256 +
      (quant.out.zero_point + 0.5) * kSumUnit;
  // Dropping 8 bits loses less than 1. So the sum is above the true one, and by less than `excess`.
  const double bias = std::ceil(exact_bias + error + 1);
  const double excess = bias - exact_bias + error;
  const std::uint32_t window = std::bit_ceil(static_cast<std::uint32_t>(std::ceil(excess)));

  const auto next_digits = [&] { return LongMultiplyParams::Pair{take_digit(a), take_digit(b)}; };
  const auto whole_bias = static_cast<std::int32_t>(bias);
  const LongMultiplyParams digits{quant,
                                  next_digits(),
                                  next_digits(),
                                  next_digits(),
                                  static_cast<std::int16_t>(whole_bias & 255),
                                  static_cast<std::int16_t>(whole_bias >> 8),
                                  static_cast<std::uint16_t>(kSumUnit - window)};
  // The sums of the two lower digits are shifted right, so they must not wrap. That of the top
  // digit may wrap on its way to a result that fits.
  const auto fits = [](LongMultiplyParams::Pair pair) {
    return std::abs(pair.a) + std::abs(pair.b) <= 252;
  };
  if (!fits(digits.low) || !fits(digits.middle)) return std::nullopt;
  return digits;
}

}  // namespace ew::cpu
