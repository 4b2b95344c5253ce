// What the host works out from the scales, for each quantized method.
#pragma once

#include <array>
#include <cstring>

#include "cl/method.hpp"

namespace ew::opencl {

// For an 8-bit tensor, the distance of each byte's code from the zero point.
std::array<float, 256> steps_of_bytes(const TensorInfo& tensor);

// The result for each of the 256 inputs.
Arguments unary_table(const Problem& problem);

// The result for each of the 65,536 pairs of bytes, with a's as the high one.
std::vector<std::uint8_t> pair_table(const Problem& problem);

// That table, and an estimate that says when it needs it.
Arguments estimate_and_table(const Problem& problem);

Arguments comparison_weights(const Problem& problem);

// For qsymm16 in f64.
Arguments real_scales(const Problem& problem);

// For qsymm16 in integers, which takes a linear op and scales that are whole in one unit.
Arguments whole_scales(const Problem& problem);
bool has_whole_scales(const Problem& problem);
constexpr bool is_linear(Op op) {
  return op == Op::add || op == Op::sub || op == Op::min || op == Op::max;
}

template <class Constants>
std::vector<std::uint8_t> bytes_of(const Constants& constants) {
  std::vector<std::uint8_t> bytes(sizeof constants);
  std::memcpy(bytes.data(), &constants, sizeof constants);
  return bytes;
}

}  // namespace ew::opencl
