#include "validation/judge/traits.hpp"

#include <cmath>

#include "reference/error.hpp"
#include "reference/scalar.hpp"
#include "support/elements.hpp"

namespace ew {
namespace {

// Users' files hold these, so they never change.
constexpr auto kSymptomWords = std::to_array<std::string_view>(
    {"nan", "infinity", "signed_zero", "subnormal", "zero", "negative", "equal", "ties",
     "near_ties", "scales", "slight", "overflow", "swapped", "magnitude", ""});

// One wrong element, in stored values.
struct Suspect {
  const Problem& problem;
  double a, b, expected, got;

  template <class Test>
  bool either_input(Test test) const {
    return test(a) || (!problem.unary() && test(b));
  }

  // Whether other arithmetic gives what came out, and the reference's does not. That can be what
  // came out, where an oracle expects otherwise.
  bool matches(const Problem& other, double x, double y) const {
    const auto gives_it = [&](double result) {
      return is_comparison(problem.cell.op) ? (result != 0) == (got != 0)
                                            : reference::same_value(result, got);
    };
    return gives_it(reference::evaluate(other, x, y)) &&
           !gives_it(reference::evaluate(problem, a, b));
  }
};

// `value` was to be rounded to a whole number, and `whole` came out.
void add_rounding_traits(double value, double whole, Traits& traits) {
  const double from_tie = std::fabs(std::fabs(value - std::rint(value)) - 0.5);
  const bool neighbour = std::fabs(whole - value) < 1;
  traits.set(Trait::ties, neighbour && from_tie == 0);
  traits.set(Trait::near_ties, neighbour && from_tie < 0x1p-10);
  traits.set(Trait::truncated, whole == std::trunc(value));
  traits.set(Trait::floored, whole == std::floor(value));
  traits.set(Trait::half_even, whole == reference::round_to_whole(value, Rounding::half_even));
  traits.set(Trait::half_away, whole == reference::round_to_whole(value, Rounding::half_away));
  traits.set(Trait::half_up, whole == reference::round_to_whole(value, Rounding::half_up));
}

void add_float_traits(const Suspect& x, const Sample& sample, Traits& traits) {
  const Cell& cell = x.problem.cell;
  traits.set(Trait::nan, x.either_input([](double v) { return std::isnan(v); }));
  traits.set(Trait::infinity, x.either_input([](double v) { return std::isinf(v); }));
  traits.set(Trait::zero, x.either_input([](double v) { return v == 0; }));
  traits.set(Trait::magnitude, x.either_input([](double v) {
    return std::isnormal(v) && (std::fabs(v) < 0.125 || std::fabs(v) > 8);
  }));
  traits.set(Trait::negative,
             is_approximate(cell) && cell.op != Op::exp && cell.op != Op::sin && x.a < 0);
  // Hardware may flush a result that only rounding would have made normal.
  const bool tiny_result = is_subnormal(cell.out, sample.expected) ||
                           (x.got == 0 && is_subnormal(cell.out, sample.expected - 1)) ||
                           (x.expected == 0 && is_subnormal(cell.out, sample.got));
  if (tiny_result || is_subnormal(cell.a, sample.a) ||
      (!x.problem.unary() && is_subnormal(cell.b, sample.b))) {
    traits.set(Trait::subnormal);
    traits.set(Trait::flushed, (tiny_result && x.got == 0) ||
                                   x.matches(x.problem, to_value(cell.a, flushed(cell.a, sample.a)),
                                             to_value(cell.b, flushed(cell.b, sample.b))));
  }
  if (is_comparison(cell.op)) return;
  traits.set(Trait::signed_zero, x.expected == 0 && x.got == 0);
  traits.set(Trait::overflow, std::isinf(x.expected) || std::isinf(x.got));
  // Half of the digits are right.
  traits.set(Trait::slight, sample.error <= (cell.out == Type::f32 ? 4096 : 32));
  if (cell.op == Op::round && x.got == std::rint(x.got) && x.got != x.expected) {
    add_rounding_traits(x.a, x.got, traits);
  }
}

void add_integer_traits(const Suspect& x, Traits& traits) {
  const Cell& cell = x.problem.cell;
  traits.set(Trait::magnitude, x.either_input([](double v) { return std::fabs(v) > 0x1p24; }));
  if (cell.op == Op::div) {
    traits.set(Trait::zero, x.b == 0);
    traits.set(Trait::floored, x.b != 0 && x.got == std::floor(x.a / x.b));
  }
  if (!policy_matters(cell.op, cell.a)) return;
  Problem other{.cell = cell, .a = {}, .b = {}, .out = {}};
  other.cell.overflow = cell.overflow == Overflow::wrap ? Overflow::saturate : Overflow::wrap;
  const double real = reference::real_op(cell.op, x.a, x.b);
  traits.set(Trait::overflow, std::isfinite(real) && !holds_exactly(cell.out, std::trunc(real)));
  traits.set(Trait::other_policy, x.matches(other, x.a, x.b));
}

bool has_extreme_scales(const Problem& problem) {
  const auto [low, high] = std::minmax(problem.a.quantization.scale, problem.b.quantization.scale);
  const float out = is_quantized(problem.cell.out) ? problem.out.quantization.scale : high;
  return high / 64 >= std::min(low, out) || std::min(low, out) < 0x1p-24 ||
         std::max(high, out) > 0x1p24;
}

void add_quantized_traits(const Suspect& x, Traits& traits) {
  const Problem& problem = x.problem;
  const Quantization qa = problem.a.quantization;
  const Quantization qb = problem.b.quantization;
  traits.set(Trait::scales, has_extreme_scales(problem));
  if (qa.scale != qb.scale) {
    Problem other{
        problem.cell, problem.rounding, {}, {}, {.quantization = problem.out.quantization}};
    other.a.quantization = {qb.scale, qa.zero_point};
    other.b.quantization = {qa.scale, qb.zero_point};
    const bool scales_alone = x.matches(other, x.a, x.b);
    other.a.quantization = qb;
    other.b.quantization = qa;
    traits.set(Trait::scales_swapped, scales_alone || x.matches(other, x.a, x.b));
  }
  const double real_a = reference::dequantize(x.a, qa);
  const double real_b = reference::dequantize(x.b, qb);
  if (is_comparison(problem.cell.op)) {
    traits.set(Trait::equal, real_a == real_b);
    traits.set(Trait::near_ties,
               std::fabs(real_a - real_b) <= 0x1p-10 * std::max(qa.scale, qb.scale));
    return;
  }
  const double steps = reference::unrounded_steps(problem, x.a, x.b);
  const double zero_point = problem.out.quantization.zero_point;
  traits.set(Trait::zero,
             problem.cell.op == Op::div ? real_b == 0 : std::isinf(steps) && real_a == 0);
  traits.set(Trait::negative, std::isnan(steps) && real_a < 0);
  traits.set(Trait::overflow,
             !std::isnan(steps) && !holds_exactly(problem.cell.out, std::rint(steps) + zero_point));
  traits.set(Trait::slight, std::fabs(x.got - x.expected) <= 1);
  add_rounding_traits(steps, x.got - zero_point, traits);
}

// Each input keeps its own scale.
bool matches_swapped(const Suspect& x) {
  const Problem& problem = x.problem;
  const Problem other{problem.cell,
                      problem.rounding,
                      {.quantization = problem.b.quantization},
                      {.quantization = problem.a.quantization},
                      {.quantization = problem.out.quantization}};
  return !problem.unary() && x.matches(other, x.b, x.a);
}

}  // namespace

Traits traits_of(const Problem& problem, const Sample& sample) {
  const Cell& cell = problem.cell;
  const Suspect x{problem, to_value(cell.a, sample.a), to_value(cell.b, sample.b),
                  to_value(cell.out, sample.expected), to_value(cell.out, sample.got)};
  Traits traits;
  traits.set(Trait::general);
  const bool compares = is_comparison(cell.op);
  if (compares && x.expected != 0 && (x.got == 1 || x.got == 255)) {
    traits.set(Trait::other_true_value);
    return traits;
  }
  if (is_float(cell.a)) add_float_traits(x, sample, traits);
  if (is_integer(cell.a)) add_integer_traits(x, traits);
  if (is_quantized(cell.a)) add_quantized_traits(x, traits);
  traits.set(Trait::equal, compares && !is_quantized(cell.a) && x.a == x.b);
  const bool by_chance = compares || (cell.op == Op::div && !is_float(cell.a));
  traits.set(by_chance ? Trait::mirrored : Trait::swapped, matches_swapped(x));
  return traits;
}

std::string_view key_word(Trait symptom) {
  return kSymptomWords[static_cast<std::size_t>(symptom)];
}

}  // namespace ew
