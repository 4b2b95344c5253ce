// 8-bit quantized unary ops, as a lookup in the 256-byte table that quantized/table.cpp fills.
#pragma once

#include "kernels/loop/loop.hpp"

namespace ew::cpu::EW_TARGET {

struct TableStep : VectorStep<u8, u8, void, u8, false> {
  using Params = u8[256];
  explicit TableStep(const Params& entries) : table(entries) {}

  Vec<u8> operator()(Vec<u8> a) const { return table(a); }

  const ByteTable table;
};

}  // namespace ew::cpu::EW_TARGET
