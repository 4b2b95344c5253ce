// What is notable about one wrong element, from its values alone.
#pragma once

#include <bit>
#include <string_view>

#include "validation/judge/judge.hpp"
#include "validation/results/severity.hpp"

namespace ew {

// An element's symptom is the first of these that it has. Every element has `general`, so the ones
// after that are never symptoms. They name other arithmetic that would have given the same output.
enum class Property : std::uint8_t {
  nan,
  infinity,
  signed_zero,
  subnormal,
  zero,
  negative,
  equal,
  ties,
  near_ties,
  scales,
  slight,
  overflow,
  swapped,
  magnitude,
  general,

  mirrored,  // As `swapped`, for the ops where that often happens by chance.
  scales_swapped,
  other_policy,
  flushed,
  other_true_value,
  truncated,
  floored,
  half_even,
  half_away,
  half_up,

  // These say how much the error matters.
  minor,      // It is a step, a few ULP or the sign of a zero.
  near_root,  // It is a few ULP of 1, and is many of the result only because that is near zero.
  unusual,    // The values or the scales are not those of everyday use.
};

class Properties {
 public:
  static constexpr Properties all() { return Properties(~0U); }
  constexpr Properties() = default;

  constexpr bool has(Property property) const {
    return (bits_ >> static_cast<unsigned>(property) & 1U) != 0;
  }
  constexpr void set(Property property, bool holds = true) {
    bits_ |= static_cast<unsigned>(holds) << static_cast<unsigned>(property);
  }
  constexpr void keep_only(Properties other) { bits_ &= other.bits_; }
  constexpr Property symptom() const { return static_cast<Property>(std::countr_zero(bits_)); }

 private:
  explicit constexpr Properties(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

Properties properties_of(const Problem& problem, const JudgedElement& sample);

Severity severity_of(Properties properties);

// Whether the problem is quantized, with scales that a calibrated model would not have.
bool has_extreme_scales(const Problem& problem);

// Whether an input is a float that is NaN, infinite, zero, huge or tiny, or is a huge integer.
bool has_unusual_input(const Cell& cell, const Operands& operands);

// A symptom's word in the keys of findings; empty for `general`.
std::string_view key_word(Property symptom);

}  // namespace ew
