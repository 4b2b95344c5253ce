// Logarithms and powers for aiming test data. They use IEEE arithmetic alone, so unlike the C
// library's they give the same bits everywhere. Both are good to about 1e-10, relatively.
#pragma once

#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace ew::portable {

// `exponent` is from -1022 to 1023.
constexpr double two_to(std::int64_t exponent) {
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52U);
}

// floor(log2 |x|) for a normal `x`.
constexpr std::int64_t binade(double x) {
  return static_cast<std::int64_t>((std::bit_cast<std::uint64_t>(x) >> 52U) & 0x7FFU) - 1023;
}

// `x` is positive and normal.
constexpr double log2(double x) {
  const std::int64_t exponent = binade(x * std::numbers::sqrt2);
  const double near_one = x * two_to(-exponent);
  const double s = (near_one - 1) / (near_one + 1);
  double series = 0;
  for (int k = 11; k > 0; k -= 2) series = series * s * s + 1.0 / k;
  return static_cast<double>(exponent) + 2 * std::numbers::log2e * s * series;
}

// |x| is at most 1000.
inline double exp2(double x) {
  const double whole = std::rint(x);
  double series = 1;
  for (int k = 9; k > 0; --k) series = 1 + series * (x - whole) * std::numbers::ln2 / k;
  return series * two_to(static_cast<std::int64_t>(whole));
}

}  // namespace ew::portable
