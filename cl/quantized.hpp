// What the host works out from the scales, for each quantized method.
#pragma once

#include <array>
#include <cstring>

#include "cl/method.hpp"

namespace ew::opencl {

// Returns the code of a real result, with the output's scale and zero point.
std::int64_t quantize(const Problem& problem, double result);

// For an 8-bit tensor, returns the distance from the zero point of the code that each byte holds.
std::array<float, 256> steps_of_bytes(const TensorInfo& tensor);

// Makes the table of a unary op, with the result for each of the 256 input bytes.
Arguments unary_table(const ListedOp& op, const Problem& problem);

// Makes the table of a binary op, with the result for each of the 65,536 pairs of bytes. The byte
// of a is the high byte of the index.
std::vector<std::uint8_t> pair_table(const ListedOp& op, const Problem& problem);

// Makes that table alone.
Arguments binary_table(const ListedOp& op, const Problem& problem);

// Makes that table, and the constants of an estimate that knows when the table is needed.
Arguments estimate_and_table(const ListedOp& op, const Problem& problem);

Arguments comparison_weights(const ListedOp& op, const Problem& problem);

// Makes the constants for computing qsymm16 in f64.
Arguments real_scales(const ListedOp& op, const Problem& problem);

// Makes the constants for computing qsymm16 in integers. That needs an op with `kLinear`, and
// scales that are all whole multiples of one small unit, which `has_whole_scales` tests.
Arguments whole_scales(const ListedOp& op, const Problem& problem);
bool has_whole_scales(const Problem& problem);

template <class Constants>
std::vector<std::uint8_t> bytes_of(const Constants& constants) {
  std::vector<std::uint8_t> bytes(sizeof constants);
  std::memcpy(bytes.data(), &constants, sizeof constants);
  return bytes;
}

}  // namespace ew::opencl
