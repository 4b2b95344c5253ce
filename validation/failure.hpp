// The ways in which a case can fail. docs/diagnosis.md describes each.
#pragma once

#include <string>
#include <string_view>

#include "validation/judge/evidence.hpp"

namespace ew {

enum class Cause {
  wrong_value,
  inaccurate,
  inconsistent,
  unwritten,
  read_outside,
  write_outside,
  input_changed,
  fp_mode,
  error,
  crash,
  hang,
};

// What sets one failure of memory, or one crash, apart from another.
enum class Variant {
  none,
  past_end,
  before_start,
  between,
  bad_access,
  arithmetic,
  illegal,
  abort,
  exit,
};

// What it takes for an element to go wrong that is right in the body of a plain vector.
enum class Path {
  any,
  tail,
  alignment,
  threads,
  range,
  reshape,
  in_place,
  strides,
  a_broadcast,
  b_broadcast,
  rank,
  length,
  rerun,
  neighbours,
};

// Failures of one kind in one cell are one finding.
struct Kind {
  Cause cause = Cause::error;
  Variant variant = Variant::none;
  Trait symptom = Trait::general;
  Path path = Path::any;

  bool operator==(const Kind&) const = default;
};

constexpr bool is_about_values(Cause cause) {
  return cause == Cause::wrong_value || cause == Cause::inaccurate;
}

std::string_view name(Cause cause);
Cause parse_cause(std::string_view word);  // One that `name` gave.

// What follows the cause in a finding's key, such as "ties.tail". It may be empty.
std::string qualifiers(const Kind& kind);

// Of a worker that died of this signal, or with 0 exited.
Variant variant_of_death(int signal);

struct Failure {
  Kind kind;
  std::string detail;
  Evidence evidence = {};
  std::size_t reach = 0;  // How many bytes outside a tensor.
};

}  // namespace ew
