#include "validation/judge/contract.hpp"

#include <cmath>

#include "core/names.hpp"
#include "reference/error.hpp"
#include "support/random.hpp"

namespace ew {
namespace {

// The floats whose whole part the integer type can hold.
Interval castable(Type from, Type to) {
  const auto within = [&](double beyond) {
    const Bits nearest = from_real(from, beyond);
    return to_real(from,
                   std::fabs(to_real(from, nearest)) < std::fabs(beyond) ? nearest : nearest - 1);
  };
  const auto min = static_cast<double>(info(to).min);
  return {to == Type::s64 ? std::max(min, -FloatFormat(from).largest()) : within(min - 1),
          within(static_cast<double>(info(to).max) + 1)};
}

Terms inference_terms(const Cell& cell) {
  Terms terms{.steps = is_quantized(cell.out) ? 1.0 : 0.0};
  // Libraries reach a narrow float by way of f32, and so round twice.
  if (cell.op == Op::cast && !is_float(cell.a()) && is_float(cell.out) && cell.out != Type::f32 &&
      cell.a() != Type::boolean)
    terms.ulp = 1;
  if (!is_float(cell.a())) return terms;
  const OpRecord& record = record_of(cell.op);
  terms.flush_subnormals = terms.any_zero_sign = true;
  const double ulp = record.bounds.inference_ulp;
  const double floor = record.bounds.inference_floor;
  const bool is_f32 = cell.a() == Type::f32;
  if (ulp > 0) terms.ulp = is_f32 ? ulp : std::min(ulp, 4.0);
  terms.absolute = is_f32 ? floor * reference::ulp(Type::f32, 1)
                          : std::min(floor, 2.0) * reference::ulp(Type::f16, 1);
  terms.ranges = record.domain.ranges(FloatFormat(cell.a()));
  terms.nan_unspecified = cell.op == Op::cast;
  if (cell.op == Op::cast && is_integer(cell.out)) terms.ranges[0] = castable(cell.a(), cell.out);
  return terms;
}

// Numbers the values of a type in order.
std::int64_t ordinal_of(Type type, double value) {
  if (!is_float(type)) return to_integer(type, from_real(type, value));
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
  const bool too_many_to_count = type == Type::s64 && range.high - range.low >= 0x1p32;
  if (too_many_to_count ||
      (is_float(type) && std::isfinite(range.high - range.low) && random.one_in(2))) {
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
  numbers.fill(Interval{-kUnbounded, kUnbounded});
  move_into(numbers, cell, elements);
}

}  // namespace ew
