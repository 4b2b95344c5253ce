// The ways in which a case can fail. docs/diagnosis.md describes each.
#pragma once

#include <string>
#include <string_view>

#include "validation/judge/mismatch_summary.hpp"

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
  registers,
  leak,
};

// Which side of a tensor a stray access was on, how a worker died, or that a job is what leaks.
enum class CauseDetail {
  none,
  past_end,
  before_start,
  between,
  bad_access,
  arithmetic,
  illegal,
  abort,
  exit,
  job,
};

// The part of a kernel's code in which a fault lies, as far as experiments can tell. `any` means
// that it shows even in the main loop of a contiguous vector.
enum class CodePath {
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
  same_inputs,
  old_output,
  other_job,
  first_call,
  c_broadcast,
};

// Failures of one kind in one cell are one finding.
struct FailureKind {
  Cause cause = Cause::error;
  CauseDetail detail = CauseDetail::none;
  Property symptom = Property::general;
  CodePath path = CodePath::any;
  bool near_root = false;  // Whether the elements have `Property::near_root`.

  bool operator==(const FailureKind&) const = default;
};

constexpr bool is_about_values(Cause cause) {
  return cause == Cause::wrong_value || cause == Cause::inaccurate;
}

std::string_view name(Cause cause);
Cause parse_cause(std::string_view word);  // The word must be one that `name` gives.

// The end of a finding's key, such as "wrong_value.ties.tail". It ignores `near_root`.
std::string label_of(const FailureKind& kind);

// What follows the cause in a finding's key, such as "ties.tail". It may be empty.
std::string qualifiers(const FailureKind& kind);

// `signal` is the one that killed a worker, or 0 if the worker exited.
CauseDetail detail_of_death(int signal);

struct Failure {
  FailureKind kind;
  std::string detail;
  MismatchSummary mismatches = {};
  std::size_t reach = 0;         // How many bytes outside its tensor a stray access lay.
  bool on_unusual_case = false;  // Whether an `error` came under unusual values or scales.

  Severity severity() const;
};

}  // namespace ew
