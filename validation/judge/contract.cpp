#include "validation/judge/contract.hpp"

#include <cmath>

#include "core/names.hpp"
#include "reference/error.hpp"
#include "support/random.hpp"

namespace ew {
namespace {

Terms inference_terms(const Cell& cell) {
  Terms terms{.steps = is_quantized(cell.out) ? 1.0 : 0.0};
  if (!is_float(cell.a())) return terms;
  const OpRecord& record = record_of(cell.op);
  terms.flush_subnormals = terms.any_zero_sign = true;
  if (record.bounds.inference_ulp > 0) terms.ulp = record.bounds.inference_ulp;
  terms.absolute = record.bounds.inference_floor * reference::ulp(cell.a(), 1);
  terms.ranges = record.domain.ranges(FloatFormat(cell.a()));
  return terms;
}

// Numbers the values of a type in order.
std::int64_t ordinal_of(Type type, double value) {
  if (!is_float(type)) return static_cast<std::int64_t>(value);
  const auto size = static_cast<std::int64_t>(from_real(type, std::fabs(value)));
  return value < 0 ? -size : size;
}

Bits from_ordinal(Type type, std::int64_t ordinal) {
  if (is_float(type) && ordinal < 0) return static_cast<Bits>(-ordinal) | top_bit(type);
  return static_cast<Bits>(ordinal) & mask_of(type);
}

// Draws an end of the range, or any of its elements with equal chance. For floats that favours
// small values, so half of their draws are uniform over the real interval instead.
Bits draw_within(Interval range, Type type, Random random) {
  if (random.one_in(16)) return from_real(type, random.one_in(2) ? range.low : range.high);
  if (is_float(type) && std::isfinite(range.high - range.low) && random.one_in(2)) {
    return from_real(type, std::min(random.uniform(range.low, range.high), range.high));
  }
  return from_ordinal(type,
                      random.between(ordinal_of(type, range.low), ordinal_of(type, range.high)));
}

void move_into(const InputRanges& ranges, const Cell& cell, std::span<Operands> elements) {
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    const std::optional<Interval>& range = ranges[i];
    if (!range) continue;
    for (Operands& operands : elements) {
      Bits& bits = operands[i];
      if (!range->holds(to_real(cell.inputs[i], bits)))
        bits = draw_within(*range, cell.inputs[i], Random(bits));
    }
  }
}

}  // namespace

Result<Contract> builtin_contract(const std::string& name) {
  Contract contract{name};
  if (name == "strict") return contract;
  if (name != "inference") return unknown_name("contract", name, {"strict", "inference"});
  std::transform(kCells.begin(), kCells.end(), contract.terms.begin(), inference_terms);
  return contract;
}

bool in_ranges(const InputRanges& ranges, const Cell& cell, const Operands& operands) {
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    if (ranges[i] && !ranges[i]->holds(to_real(cell.inputs[i], operands[i]))) return false;
  }
  return true;
}

bool covers(const Terms& terms, const Cell& cell, const Operands& operands) {
  for (std::size_t i = 0; terms.nan_unspecified && i < cell.inputs.size(); ++i) {
    if (std::isnan(to_real(cell.inputs[i], operands[i]))) return false;
  }
  return in_ranges(terms.ranges, cell, operands);
}

void confine(const Terms& terms, const Cell& cell, std::span<Operands> elements) {
  move_into(terms.ranges, cell, elements);
  const auto is_judged = [&](const Operands& operands) { return covers(terms, cell, operands); };
  if (!terms.nan_unspecified || std::ranges::any_of(elements, is_judged)) return;
  InputRanges numbers;
  numbers.fill(Interval{-INFINITY, INFINITY});
  move_into(numbers, cell, elements);
}

}  // namespace ew
