// What a case can have that a plain contiguous vector does not.
#pragma once

#include <bit>
#include <functional>
#include <span>
#include <string>

#include "datasets/case.hpp"
#include "validation/judge/failure.hpp"

namespace ew {

// Something that a fault may need in order to show.
enum class Factor {
  clamp,
  threads,
  range,
  reshape,
  other_job,
  old_output,
  moved,
  same_inputs,
  in_place,
  strides,
  a_strides,
  b_strides,
  c_strides,
  out_strides,
  broadcast,
  a_broadcast,
  b_broadcast,
  c_broadcast,
  unequal_ranks,
  equal_extents,
  rank,
  alignment,
  tail,
  length,
  rerun,
  first_call,
  first_scale_condition,  // Each of `scale_conditions` has a factor from this one on.
};

class Factors {
 public:
  static constexpr Factors all() { return Factors(~std::uint64_t{0}); }
  constexpr Factors() = default;
  constexpr Factors(std::initializer_list<Factor> list) {
    for (const Factor factor : list) add(factor);
  }

  constexpr void add(Factor factor, bool holds = true) {
    bits_ |= std::uint64_t{holds} << static_cast<unsigned>(factor);
  }
  constexpr bool has(Factor factor) const { return has_all({factor}); }
  constexpr bool has_all(Factors other) const { return (other.bits_ & ~bits_) == 0; }
  constexpr bool has_any(Factors other) const { return (other.bits_ & bits_) != 0; }
  constexpr int count() const { return std::popcount(bits_); }
  constexpr Factors without(Factors other) const { return Factors(bits_ & ~other.bits_); }
  constexpr Factors shared_with(Factors other) const { return Factors(bits_ & other.bits_); }
  constexpr Factors of_scales() const {
    return Factors(bits_ & ~std::uint64_t{0}
                               << static_cast<unsigned>(Factor::first_scale_condition));
  }

 private:
  explicit constexpr Factors(std::uint64_t bits) : bits_(bits) {}

  std::uint64_t bits_ = 0;
};

struct Condition {
  Factor factor;
  CodePath path;
  bool (*holds)(const Case&);
  void (*remove)(Case&);  // Each output element keeps its flat index.
};

// In the order in which they can be removed.
std::span<const Condition> conditions();

// Something about the scales or the zero points for which libraries have code of their own.
struct ScaleCondition {
  Factor factor;
  int family;  // Of the conditions in one family, the earlier ones say more.
  std::function<bool(const Case&)> holds;
  std::function<void(Case&)> remove;
  std::function<std::string(const Case&)> phrase;
  // Most cases have it, and removing it can hide a fault by chance, so it is tried only when
  // nothing else explains the fault.
  bool is_last_resort = false;
};

std::span<const ScaleCondition> scale_conditions();

Factor strides_factor(std::size_t tensor);
const Condition& broadcast_condition(std::size_t input);

// The factors that can be read off the case.
Factors factors_in(const Case& test);

// "only in the tail"; empty for `CodePath::any`.
std::string_view phrase_of(CodePath path);

// "a", or "the output".
std::string tensor_name(std::size_t tensor);

}  // namespace ew
