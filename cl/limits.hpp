// The bounds of the clamp that follows an op on the device.
#pragma once

#include "core/problem.hpp"

namespace ew::opencl {

// This matches `Limits` in device/limits.cl.
struct Limits {
  std::uint64_t low = 0, high = 0;
  std::uint64_t low_key = 0, high_key = 0;
  std::uint64_t flip = 0, flip_if_negative = 0;
  std::uint32_t largest_size = UINT32_MAX;
  std::uint32_t apply = 0;
};

// `relu` is a clamp from 0 up, and `select` limits a bool to 1.
constexpr bool can_limit(Op op) {
  return has_flag(op, kClamps) || op == Op::relu || op == Op::select;
}

Limits limits_of(const Problem& problem);

}  // namespace ew::opencl
