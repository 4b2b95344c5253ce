// What NEON on 32-bit Arm cannot compute, and what it cannot compute exactly. Every cast is exact.
#pragma once

#include "core/cells.hpp"

namespace ew::cpu {

// Returns what the cell would need, or null if it has a kernel.
constexpr const char* lacking_in_neon32(const Cell& cell) {
  if (cell.op == Op::cast) return nullptr;
  if (cell.a() == Type::f16 || cell.a() == Type::bf16) return "16-bit floats";
  if (cell.a() == Type::s64) return "64-bit comparisons and products";
  if (cell.a() == Type::qsymm16) return "the f64 lanes that qsymm16 needs";
  if (cell.op == Op::div && cell.a() != Type::f32) return "an exact division";
  return nullptr;
}

// Whether the cell takes subnormals for zero. The other f32 cells only move bits.
constexpr bool flushes_in_neon32(const Cell& cell) {
  const Op op = cell.op;
  return cell.a() == Type::f32 && op != Op::cast && op != Op::select && op != Op::neg &&
         op != Op::abs && op != Op::copysign && op != Op::relu;
}

// Whether the cell may refine an estimate in place of a division or a square root.
constexpr bool divides_in_neon32(const Cell& cell) {
  const Op op = cell.op;
  return cell.a() == Type::f32 &&
         (op == Op::div || op == Op::reciprocal || op == Op::sqrt || is_approximate(cell));
}

}  // namespace ew::cpu
