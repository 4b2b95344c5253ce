#include "validation/judge/judge.hpp"

#include <cmath>

#include "reference/error.hpp"
#include "reference/scalar.hpp"

namespace ew {
namespace {

double bound_of(const Cell& cell, const Terms& terms, bool measures) {
  if (is_comparison(cell.op)) return 0;
  if (!is_float(cell.out)) return terms.steps;
  return terms.ulp.value_or(measures ? reference::strict_ulp_bound(cell.out) : 0);
}

}  // namespace

double distance(Type type, Bits expected, Bits got) {
  const double x = to_value(type, expected);
  const double y = to_value(type, got);
  return is_float(type) ? reference::ulp_error(type, y, x) : std::fabs(x - y);
}

bool is_subnormal(Type type, Bits bits) {
  const Bits size = bits & ~top_bit(type);
  return is_float(type) && size != 0 && size >> fraction_width(type) == 0;
}

Bits flushed(Type type, Bits bits) {
  return is_subnormal(type, bits) ? bits & top_bit(type) : bits;
}

Judge::Judge(const Problem& problem, const Terms& terms, int true_value, bool has_oracle)
    : problem_(problem),
      terms_(terms),
      true_value_(is_comparison(problem.cell.op) ? static_cast<Bits>(true_value) : ~Bits{0}),
      measures_(is_approximate(problem.cell) && !has_oracle),
      bound_(bound_of(problem.cell, terms, measures_)) {}

bool Judge::covers(Bits a, Bits b) const {
  return (!terms_.a || terms_.a->holds(to_value(problem_.cell.a, a))) &&
         (!terms_.b || terms_.b->holds(to_value(problem_.cell.b, b)));
}

Bits Judge::expected(Bits a, Bits b) const {
  const Cell& cell = problem_.cell;
  const double value = reference::evaluate(problem_, to_value(cell.a, a), to_value(cell.b, b));
  return to_bits(cell.out, value) & true_value_;
}

[[gnu::flatten]] void Judge::expect(std::span<const Bits> a, std::span<const Bits> b,
                                    std::span<Bits> results) const {
  for (std::size_t i = 0; i < results.size(); ++i) results[i] = expected(a[i], b[i]);
}

inline double Judge::error_of(Bits a, Bits b, Bits expected, Bits got) const {
  const Type type = problem_.cell.out;
  if (!measures_) return distance(type, expected, got);
  return reference::approximation_error(problem_.cell, to_value(type, a), to_value(type, b),
                                        to_value(type, got));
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

bool Judge::is_close(Bits a, Bits b, Bits expected, Bits got) const {
  const Type type = problem_.cell.out;
  if (error_of(a, b, expected, got) <= bound_) return true;
  if (!is_float(type)) return false;
  if (terms_.absolute > 0 &&
      std::fabs(to_value(type, got) - to_value(type, expected)) <= terms_.absolute) {
    return true;
  }
  if (canonical(type, got) == canonical(type, expected)) return false;  // A bound under 0.5 ULP.
  // A result within the bound of the smallest normal may have come out subnormal, and been flushed.
  const Bits sign = expected & top_bit(type);
  const bool barely_normal = (expected ^ sign) <= (Bits{1} << fraction_width(type)) + bound_;
  return same(expected, got) ||
         (terms_.flush_subnormals && barely_normal && same(sign, got) && flushed(type, got) == got);
}

bool Judge::excuses(Bits a, Bits b, Bits expected, Bits got) const {
  if (is_close(a, b, expected, got)) return true;
  const Pair zeroed{flushed(problem_.cell.a, a), flushed(problem_.cell.b, b)};
  return terms_.flush_subnormals && (zeroed.a != a || zeroed.b != b) &&
         is_close(zeroed.a, zeroed.b, this->expected(zeroed.a, zeroed.b), got);
}

bool Judge::passes(Bits a, Bits b, Bits expected, Bits got) const {
  return !covers(a, b) || excuses(a, b, measures_ ? this->expected(a, b) : expected, got);
}

// For an element that is past the bound, or the worst so far. False if the contract excuses it.
bool Judge::counts_against(Sample sample, Accuracy& accuracy, const Report& report) const {
  if (measures_) sample.expected = expected(sample.a, sample.b);
  if (sample.error > bound_) {
    if (excuses(sample.a, sample.b, sample.expected, sample.got)) return false;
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
  const bool has_ranges = terms_.a || terms_.b;
  for (std::size_t i = 0; i < elements.got.size(); ++i) {
    const Bits got = elements.got[i];
    if (!measures_ && got == elements.expected[i]) continue;
    const Bits a = elements.a[i];
    const Bits b = elements.b[i];
    if (has_ranges && !covers(a, b)) continue;
    const Bits given = measures_ ? 0 : elements.expected[i];
    const double error = error_of(a, b, given, got);
    if (error > std::min(bound_, accuracy.worst.error)) {
      const Sample sample{
          elements.first_index + static_cast<std::int64_t>(i), a, b, given, got, error};
      if (!counts_against(sample, accuracy, report)) continue;
    }
    if (!measures_) continue;
    double& in_binade = accuracy.by_binade[a >> fraction_width(type)];
    in_binade = std::max(in_binade, error);
  }
}

}  // namespace ew
