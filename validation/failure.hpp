// The ways in which a case can fail.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include "validation/judge/judge.hpp"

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

// How many elements are wrong, and the first few of them.
struct Mismatches {
  std::int64_t count = 0;
  std::array<Sample, 3> first = {};

  void add(const Sample& sample) {
    if (count < std::ssize(first)) first[static_cast<std::size_t>(count)] = sample;
    ++count;
  }
};

struct Failure {
  Cause cause = Cause::error;
  std::string detail;
  Mismatches mismatches = {};
};

}  // namespace ew
