// What is notable about one wrong element, from its values alone.
#pragma once

#include <bit>
#include <string_view>

#include "validation/judge/judge.hpp"

namespace ew {

// The first trait that an element has is its symptom. Each has `general`, so those after it are
// never symptoms: they are other arithmetic that would have given the same output.
enum class Trait : std::uint8_t {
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
};

class Traits {
 public:
  static constexpr Traits all() { return Traits(~0U); }
  constexpr Traits() = default;

  constexpr bool has(Trait trait) const {
    return (bits_ >> static_cast<unsigned>(trait) & 1U) != 0;
  }
  constexpr void set(Trait trait, bool holds = true) {
    bits_ |= static_cast<unsigned>(holds) << static_cast<unsigned>(trait);
  }
  constexpr void keep_only(Traits other) { bits_ &= other.bits_; }
  constexpr Trait symptom() const { return static_cast<Trait>(std::countr_zero(bits_)); }

 private:
  explicit constexpr Traits(unsigned bits) : bits_(bits) {}

  unsigned bits_ = 0;
};

Traits traits_of(const Problem& problem, const Sample& sample);

// A symptom's word in the keys of findings; empty for `general`.
std::string_view key_word(Trait symptom);

}  // namespace ew
