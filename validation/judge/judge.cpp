#include "validation/judge/judge.hpp"

#include <cmath>

#include "reference/error.hpp"
#include "reference/scalar.hpp"
#include "validation/judge/contract_scales.hpp"

namespace ew {
namespace {

double bound_of(const Cell& cell, const Terms& terms, bool measures) {
  if (is_comparison(cell.op)) return 0;
  if (!is_float(cell.out)) return terms.steps;
  return terms.ulp.value_or(measures ? reference::strict_ulp_bound(cell) : 0);
}

std::optional<double> error_bound_of(const Cell& cell, const Band& band) {
  return is_float(cell.out) ? band.ulp : band.steps;
}

}  // namespace

double distance(Type type, Bits expected, Bits got) {
  if (is_float(type))
    return reference::ulp_error(type, to_real(type, got), to_real(type, expected));
  const ExactInteger difference = ExactInteger{to_integer(type, expected)} - to_integer(type, got);
  return std::fabs(static_cast<double>(difference));
}

bool is_subnormal(Type type, Bits bits) {
  const Bits size = bits & ~top_bit(type);
  return is_float(type) && size != 0 && size >> fraction_width(type) == 0;
}

Bits flushed(Type type, Bits bits) {
  return is_subnormal(type, bits) ? bits & top_bit(type) : bits;
}

Operands flushed(const Cell& cell, Operands operands) {
  for (std::size_t i = 0; i < cell.inputs.size(); ++i)
    operands[i] = flushed(cell.inputs[i], operands[i]);
  return operands;
}

Judge::Judge(const Problem& problem, const Terms& terms, int true_value, bool has_oracle)
    : problem_(problem),
      terms_(terms),
      true_value_(is_comparison(problem.cell.op) ? static_cast<Bits>(true_value) : ~Bits{0}),
      measures_(is_approximate(problem.cell) && !has_oracle),
      covers_scales_(covers_scales(terms, problem)),
      bound_(bound_of(problem.cell, terms, measures_)),
      least_bound_(bound_) {
  for (const Band& band : terms.bands)
    least_bound_ = std::min(least_bound_, error_bound_of(problem.cell, band).value_or(bound_));
}

Judge::Bounds Judge::bounds_at(const Operands& operands) const {
  Bounds bounds{bound_, terms_.absolute, terms_.relative};
  for (const Band& band : terms_.bands) {
    if (!in_ranges(band.where, problem_.cell, operands)) continue;
    bounds = {error_bound_of(problem_.cell, band).value_or(bounds.error),
              band.absolute.value_or(bounds.absolute), band.relative.value_or(bounds.relative)};
  }
  return bounds;
}

bool Judge::leaves_freedom() const {
  return measures_ || bound_ > 0 || terms_.absolute > 0 || terms_.relative > 0 ||
         std::ranges::any_of(terms_.bands, [&](const Band& band) {
           return error_bound_of(problem_.cell, band) > 0 || band.absolute > 0 || band.relative > 0;
         });
}

bool Judge::covers(const Operands& operands) const {
  return covers_scales_ && ew::covers(terms_, problem_.cell, operands);
}

Bits Judge::expected(const Operands& operands) const {
  return reference::evaluate(problem_, operands) & true_value_;
}

void Judge::expect(std::span<const Operands> operands, std::span<Bits> results) const {
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = expected(operands[i]);
}

inline double Judge::error_of(const Operands& operands, Bits expected, Bits got) const {
  const Type type = problem_.cell.out;
  if (!measures_) return distance(type, expected, got);
  return reference::approximation_error(problem_, operands, to_real(type, got));
}

bool Judge::same(Bits x, Bits y) const {
  const Type type = problem_.cell.out;
  const auto plain = [&](Bits bits) {
    if (terms_.flush_subnormals) bits = flushed(type, bits);
    return terms_.any_zero_sign && is_float(type) && bits == top_bit(type) ? 0
                                                                           : canonical(type, bits);
  };
  return plain(x) == plain(y);
}

bool Judge::is_close(const Operands& operands, Bits expected, Bits got,
                     const Bounds& bounds) const {
  const Type type = problem_.cell.out;
  if (error_of(operands, expected, got) <= bounds.error) return true;
  if (!is_float(type)) return false;
  const double wanted = to_real(type, expected);
  const double allowed =
      bounds.absolute + (std::isfinite(wanted) ? bounds.relative * std::fabs(wanted) : 0);
  if (allowed > 0 && std::fabs(to_real(type, got) - wanted) <= allowed) return true;
  if (canonical(type, got) == canonical(type, expected)) return false;  // A bound under 0.5 ULP.
  // A result within the bound of the smallest normal may have come out subnormal, and been flushed.
  const Bits sign = expected & top_bit(type);
  const bool barely_normal = static_cast<double>(expected ^ sign) <=
                             std::ldexp(1, static_cast<int>(fraction_width(type))) + bounds.error;
  return same(expected, got) ||
         (terms_.flush_subnormals && barely_normal && same(sign, got) && flushed(type, got) == got);
}

bool Judge::excuses(const Operands& operands, Bits expected, Bits got) const {
  const Bounds bounds = bounds_at(operands);
  if (is_close(operands, expected, got, bounds)) return true;
  if (!terms_.flush_subnormals) return false;
  const Operands zeroed = flushed(problem_.cell, operands);
  return zeroed != operands && is_close(zeroed, this->expected(zeroed), got, bounds);
}

bool Judge::passes(const Operands& operands, Bits expected, Bits got) const {
  return covers(operands) &&
         excuses(operands, measures_ ? this->expected(operands) : expected, got);
}

// Records an element that is past the bound, or is the worst so far. Returns false if the contract
// excuses it.
bool Judge::counts_against(JudgedElement sample, Accuracy& accuracy, const Report& report) const {
  if (measures_) sample.expected = expected(sample.operands);
  if (sample.error > bound_at(sample.operands)) {
    if (excuses(sample.operands, sample.expected, sample.got)) return false;
    report(sample);
  }
  if (sample.error > accuracy.worst.error) accuracy.worst = sample;
  return true;
}

void Judge::judge(const Elements& elements, Accuracy& accuracy, const Report& report) const {
  const Type type = problem_.cell.out;
  if (!measures_ &&
      std::equal(elements.got.begin(), elements.got.end(), elements.expected.begin())) {
    return;
  }
  const bool has_limits =
      !covers_scales_ || terms_.nan_unspecified ||
      std::ranges::any_of(terms_.ranges, [](const auto& range) { return range.has_value(); });
  for (std::size_t i = 0; i < elements.got.size(); ++i) {
    const Bits got = elements.got[i];
    if (!measures_ && got == elements.expected[i]) continue;
    const Operands& operands = elements.operands[i];
    if (has_limits && !covers(operands)) continue;
    const Bits given = measures_ ? 0 : elements.expected[i];
    const double error = error_of(operands, given, got);
    if (error > std::min(least_bound_, accuracy.worst.error)) {
      const JudgedElement sample{elements.first_index + static_cast<std::int64_t>(i), operands,
                                 given, got, error};
      if (!counts_against(sample, accuracy, report)) continue;
    }
    if (!measures_) continue;
    double& in_binade = accuracy.by_binade[operands[0] >> fraction_width(type)];
    in_binade = std::max(in_binade, error);
  }
}

}  // namespace ew
