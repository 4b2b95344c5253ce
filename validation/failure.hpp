// The ways in which a case can fail.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "validation/judge.hpp"

namespace ew {

// docs/sweep.md describes each.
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

// Users' files hold these, so they never change.
inline constexpr auto kCauseNames = std::to_array<std::string_view>(
    {"wrong_value", "inaccurate", "inconsistent", "unwritten", "read_outside", "write_outside",
     "input_changed", "fp_mode", "error", "crash", "hang"});

struct Failure {
  Cause cause = Cause::error;
  std::string detail;
  Mismatches mismatches = {};
};

}  // namespace ew
