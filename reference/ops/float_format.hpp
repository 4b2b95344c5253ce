// The landmarks of a float type, and ways to draw values near them. A binade is the range from one
// power of two up to the next, and is numbered by its exponent.
#pragma once

#include "core/element.hpp"
#include "support/portable_math.hpp"
#include "support/random.hpp"

namespace ew {

struct FloatFormat {
  explicit constexpr FloatFormat(Type of)
      : type(of), digits(fraction_width(of)), top(exponent_bias(of)), bottom(1 - top - digits) {}

  constexpr double least_normal() const { return portable::two_to(1 - top); }
  constexpr double largest() const { return to_real(type, infinity_bits(type) - 1); }

  // The nearest element.
  Bits bits(double value) const { return from_real(type, value); }

  // A positive value in one of the binades from `low` to `high`.
  double draw(Random& random, std::int64_t low, std::int64_t high) const {
    const double scale = portable::two_to(random.between(low, high));
    return round_to(type, random.uniform(1, 2) * scale);
  }

  // The nearest element, or one that is up to `steps` elements away from it.
  Bits near(Random& random, double value, std::int64_t steps = 1) const {
    return (bits(value) + static_cast<Bits>(random.between(-steps, steps))) & mask_of(type);
  }

  Bits either_sign(Random& random, Bits value) const {
    return random.one_in(2) ? value ^ top_bit(type) : value;
  }

  // An element close to 1, at any distance on either side.
  Bits near_one(Random& random) const {
    return near(random, 1, std::int64_t{1} << random.between(0, digits - 1));
  }

  // The base-2 logarithm of a result that is about to overflow, turn subnormal or vanish.
  double edge_power(Random& random) const {
    return static_cast<double>(random.pick({top + 1, 1 - top, bottom, bottom - 1}));
  }

  // The base-2 logarithm of a result. As `fraction` goes from 0 to 1, the result goes from just
  // under the type's range to just over it.
  double power_at(double fraction) const {
    return static_cast<double>(bottom - 2) + fraction * static_cast<double>(top - bottom + 4);
  }

  Type type;
  std::int64_t digits;  // The significand's bits after the point.
  std::int64_t top;     // The largest binade.
  std::int64_t bottom;  // The binade of the smallest subnormal.
};

}  // namespace ew
