#include "validation/judge.hpp"

#include <cmath>
#include <limits>

#include "reference/error.hpp"
#include "reference/scalar.hpp"

namespace ew {
namespace {

Bits expected_bits(const Problem& problem, Bits a, Bits b) {
  const Cell& cell = problem.cell;
  return to_bits(cell.out, reference::evaluate(problem, to_value(cell.a, a), to_value(cell.b, b)));
}

}  // namespace

void compute_expected(const Problem& problem, std::span<const Bits> a, std::span<const Bits> b,
                      std::span<Bits> expected) {
  for (std::size_t i = 0; i < expected.size(); ++i)
    expected[i] = expected_bits(problem, a[i], b[i]);
}

double distance(Type type, Bits expected, Bits got) {
  const double x = to_value(type, expected);
  const double y = to_value(type, got);
  return is_float(type) ? reference::ulp_error(type, y, x) : std::fabs(x - y);
}

Mismatches judge_exact(const Problem& problem, const Elements& elements,
                       std::span<const Bits> expected, Accuracy& accuracy) {
  const Type type = problem.cell.out;
  Mismatches wrong;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const Bits got = elements.got[i];
    if (got == expected[i] || canonical(type, got) == canonical(type, expected[i])) continue;
    const Sample sample{elements.first_index + static_cast<std::int64_t>(i),
                        elements.a[i],
                        elements.b[i],
                        expected[i],
                        got,
                        distance(type, expected[i], got)};
    wrong.add(sample);
    if (sample.error > accuracy.worst.error) accuracy.worst = sample;
  }
  return wrong;
}

Mismatches judge_approximate(const Problem& problem, const Elements& elements, Accuracy& accuracy) {
  const Cell& cell = problem.cell;
  const Type type = cell.out;
  const double bound = reference::strict_ulp_bound(type);
  const unsigned digits = fraction_width(type);
  Mismatches wrong;
  for (std::size_t i = 0; i < elements.got.size(); ++i) {
    const Bits a = elements.a[i];
    const Bits b = elements.b[i];
    const Bits got = elements.got[i];
    const double error = reference::approximation_error(cell, to_value(type, a), to_value(type, b),
                                                        to_value(type, got));
    double& in_binade = accuracy.by_binade[a >> digits];
    if (error > in_binade) in_binade = error;
    if (error <= bound && error <= accuracy.worst.error) continue;
    const Sample sample{elements.first_index + static_cast<std::int64_t>(i),
                        a,
                        b,
                        expected_bits(problem, a, b),
                        got,
                        error};
    if (error > bound) wrong.add(sample);
    if (error > accuracy.worst.error) accuracy.worst = sample;
  }
  return wrong;
}

}  // namespace ew
