#include "validation/judge/contract.hpp"

#include <cmath>

#include "core/names.hpp"
#include "datasets/random.hpp"

namespace ew {
namespace {

constexpr double kInferenceUlp = 4;

void limit_to_ordinary_inputs(const Cell& cell, Terms& terms) {
  const bool wide = cell.a == Type::f32;
  switch (cell.op) {
    case Op::exp: terms.a = wide ? Interval{-87, 88} : Interval{-9, 11}; break;
    case Op::sin:
      terms.a = {-100, 100};
      // Beside a root, no range reduction in the tensor's own type keeps a relative bound.
      terms.absolute = wide ? 0x1p-22 : 0x1p-9;
      break;
    case Op::pow:
      terms.a = wide ? Interval{0x1p-10, 0x1p10} : Interval{0x1p-3, 0x1p3};
      terms.b = {-4, 4};
      break;
    default: terms.a = wide ? Interval{0x1p-126, 0x1.fffffep127} : Interval{0x1p-14, 65504};
  }
}

Terms inference_terms(const Cell& cell) {
  Terms terms{.steps = is_quantized(cell.out) ? 1.0 : 0.0};
  if (!is_float(cell.a)) return terms;
  terms.flush_subnormals = terms.any_zero_sign = true;
  constexpr std::array kNeverRound = {Op::min, Op::max, Op::round, Op::neg, Op::abs};
  if (std::count(kNeverRound.begin(), kNeverRound.end(), cell.op) == 0) terms.ulp = kInferenceUlp;
  if (is_approximate(cell)) limit_to_ordinary_inputs(cell, terms);
  return terms;
}

// Numbers the values of a type in order.
std::int64_t ordinal_of(Type type, double value) {
  if (!is_float(type)) return static_cast<std::int64_t>(value);
  const std::int64_t size = to_bits(type, std::fabs(value));
  return value < 0 ? -size : size;
}

Bits from_ordinal(Type type, std::int64_t ordinal) {
  if (is_float(type) && ordinal < 0) return static_cast<Bits>(-ordinal) | top_bit(type);
  return static_cast<Bits>(ordinal) & mask_of(type);
}

// An end of the range, any of its values alike, or for floats any point of it alike.
Bits draw_within(Interval range, Type type, Random random) {
  if (random.one_in(16)) return to_bits(type, random.one_in(2) ? range.low : range.high);
  if (is_float(type) && std::isfinite(range.high - range.low) && random.one_in(2)) {
    return to_bits(type, std::min(random.uniform(range.low, range.high), range.high));
  }
  return from_ordinal(type,
                      random.between(ordinal_of(type, range.low), ordinal_of(type, range.high)));
}

}  // namespace

Result<Contract> builtin_contract(const std::string& name) {
  Contract contract{name};
  if (name == "strict") return contract;
  if (name != "inference") return unknown_name("contract", name, {"strict", "inference"});
  std::transform(kCells.begin(), kCells.end(), contract.terms.begin(), inference_terms);
  return contract;
}

void confine(const std::optional<Interval>& range, Type type, std::span<Bits> values) {
  if (!range) return;
  for (Bits& bits : values) {
    if (!range->holds(to_value(type, bits))) bits = draw_within(*range, type, Random(bits));
  }
}

}  // namespace ew
