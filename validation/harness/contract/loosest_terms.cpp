#include "validation/harness/contract/loosest_terms.hpp"

#include <cmath>
#include <set>

namespace ew {
namespace {

constexpr double kEverydayFloat = 8;
constexpr double kEverydayInteger = 0x1p14;

bool is_divisor(const Cell& cell, std::size_t input) { return cell.op == Op::div && input == 1; }

InputRanges domain_of(const Cell& cell) {
  return record_of(cell.op).domain.ranges(FloatFormat(cell.a()));
}

Terms loosest_for_floats(const Cell& cell) {
  Terms terms{.flush_subnormals = true, .consistent = false, .nan_unspecified = true};
  if (is_float(cell.out)) {
    // An estimate instruction gets only the first few bits right.
    terms.ulp = cell.out != Type::f32 ? 32 : is_approximate(cell) ? 0x1p18 : 4096;
    terms.any_zero_sign = true;
  }
  if (is_quantized(cell.out)) terms.steps = 4;
  const InputRanges domain = domain_of(cell);
  for (std::size_t i = 0; i < cell.inputs.size() && cell.inputs[i] != Type::boolean; ++i) {
    const Interval wide = domain[i].value_or(Interval{-kEverydayFloat, kEverydayFloat});
    const bool positive = wide.low > 0 || is_divisor(cell, i);
    terms.ranges[i] = {std::max(wide.low, positive ? 1 / kEverydayFloat : -kEverydayFloat),
                       std::min(wide.high, kEverydayFloat)};
  }
  return terms;
}

// A narrow type has no values to spare, except for the one that cannot be negated.
Terms loosest_for_integers(const Cell& cell) {
  const bool gives_integers = is_integer(cell.out) && !is_comparison(cell.op);
  Terms terms{.steps = gives_integers ? 1.0 : 0.0, .consistent = false};
  if (is_float(cell.out)) terms.ulp = 1;
  for (std::size_t i = 0; i < cell.inputs.size() && cell.inputs[i] != Type::boolean; ++i) {
    const TypeInfo& type = info(cell.inputs[i]);
    const double high = size_of(type.type) > 2 ? kEverydayInteger : static_cast<double>(type.max);
    terms.ranges[i] = {is_divisor(cell, i) ? 1 : type.min < 0 ? -high : 0, high};
  }
  return terms;
}

Terms loosest_for_codes(const Cell& cell) {
  const bool wide = size_of(cell.a()) > 1;
  const double step = wide ? 0x1p-16 : 0x1p-8;  // The scale at which the codes span 1.
  Terms terms{.consistent = false, .scale = Interval{step, 64 * step}};
  if (is_comparison(cell.op)) {
    terms.scale_ratio = {1, 1};
    return terms;
  }
  if (is_float(cell.out)) {
    terms.ulp = 32;
    return terms;
  }
  terms.steps = wide ? 64 : 4;
  terms.scale_ratio = cell.op == Op::mul ? Interval{step / 2, 16 * step} : Interval{0.25, 4};
  return terms;
}

}  // namespace

Terms loosest_terms(const Cell& cell) {
  if (is_float(cell.a())) return loosest_for_floats(cell);
  return is_quantized(cell.a()) ? loosest_for_codes(cell) : loosest_for_integers(cell);
}

std::vector<double> range_ends(const Cell& cell, std::size_t input) {
  const Type type = cell.inputs[input];
  std::set<double> ends = {0};
  if (is_float(type)) {
    const FloatFormat format(type);
    ends.insert({-format.largest(), format.largest()});
    for (std::int64_t binade = format.bottom; binade <= format.top; ++binade)
      ends.insert({-portable::two_to(binade), portable::two_to(binade)});
    if (const std::optional<Interval> domain = domain_of(cell)[input])
      ends.insert({domain->low, domain->high});
    return {ends.begin(), ends.end()};
  }
  const Interval all = {static_cast<double>(info(type).min), static_cast<double>(info(type).max)};
  ends.insert({all.low, all.low + 1, all.high});
  for (std::int64_t binade = 0; binade < width_of(type); ++binade) {
    const double power = portable::two_to(binade);
    ends.insert({-power, power - 1, power});
  }
  std::erase_if(ends, [&](double end) { return !all.holds(end); });
  return {ends.begin(), ends.end()};
}

std::vector<double> scale_ends() {
  std::vector<double> ends;
  for (std::int64_t binade = -126; binade <= 127; ++binade)
    ends.push_back(portable::two_to(binade));
  return ends;
}

std::vector<double> round_numbers(double low, double high) {
  std::vector<double> numbers;
  for (int exponent = -16; exponent <= 6; ++exponent) {
    // Dividing by an exact power of ten gives the number that its decimal spelling reads as.
    const double power = std::pow(10, std::abs(exponent));
    for (const double digits : {10, 12, 15, 20, 25, 30, 40, 50, 60, 80}) {
      const double number = exponent < 0 ? digits / power : digits * power;
      if (number >= low && number <= high) numbers.push_back(number);
    }
  }
  return numbers;
}

}  // namespace ew
