#include "validation/judge/mismatch_properties.hpp"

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

// One wrong element. The numbers are its stored values, which for a quantized type are codes.
struct Mismatch {
  const Problem& problem;
  const JudgedElement& element;
  double a = to_real(problem.cell.a(), element.operands[0]);
  double b = to_real(problem.cell.b(), element.operands[1]);
  double expected = to_real(problem.cell.out, element.expected);
  double got = to_real(problem.cell.out, element.got);

  template <class Test>
  bool any_input(Test test) const {
    for (std::size_t i = 0; i < problem.inputs.size(); ++i) {
      const Type type = problem.cell.inputs[i];
      if (type != Type::boolean && test(to_real(type, element.operands[i]))) return true;
    }
    return false;
  }

  // Whether the other problem gives what came out for these operands, and the real problem does
  // not. The second test matters under an oracle, which may expect something other than the
  // reference.
  bool matches(const Problem& other, const Operands& operands) const {
    const Type type = problem.cell.out;
    const auto gives_it = [&](Bits result) {
      return is_comparison(problem.cell.op)
                 ? (result != 0) == (element.got != 0)
                 : canonical(type, result) == canonical(type, element.got);
    };
    return gives_it(reference::evaluate(other, operands)) &&
           !gives_it(reference::evaluate(problem, element.operands));
  }
  bool matches(const Problem& other) const { return matches(other, element.operands); }
};

// The problem without its shapes, which the scalar reference does not read and are slow to copy.
Problem arithmetic_of(const Problem& problem) {
  Problem copy{
      problem.cell, {}, {problem.out.type, {}, {}, problem.out.quantization}, problem.parameters};
  for (const TensorInfo& input : problem.inputs)
    copy.inputs.push_back({input.type, {}, {}, input.quantization});
  return copy;
}

// `value` was to be rounded to a whole number, and `whole` came out.
void add_rounding_properties(double value, double whole, Properties& properties) {
  const double from_tie = std::fabs(std::fabs(value - std::rint(value)) - 0.5);
  const bool neighbour = std::fabs(whole - value) < 1;
  properties.set(Property::ties, neighbour && from_tie == 0);
  properties.set(Property::near_ties, neighbour && from_tie < 0x1p-10);
  properties.set(Property::truncated, whole == std::trunc(value));
  properties.set(Property::floored, whole == std::floor(value));
  properties.set(Property::half_even,
                 whole == reference::round_to_whole(value, Rounding::half_even));
  properties.set(Property::half_away,
                 whole == reference::round_to_whole(value, Rounding::half_away));
  properties.set(Property::half_up, whole == reference::round_to_whole(value, Rounding::half_up));
}

// Whether half of a float's digits are right.
bool is_slight(Type type, double error) {
  return error <= (type == Type::f32 ? 4096 : type == Type::f16 ? 32 : 8);
}

void add_float_properties(const Mismatch& x, const JudgedElement& sample, Properties& properties) {
  const Cell& cell = x.problem.cell;
  properties.set(Property::nan, x.any_input([](double v) { return std::isnan(v); }));
  properties.set(Property::infinity, x.any_input([](double v) { return std::isinf(v); }));
  properties.set(Property::zero, x.any_input([](double v) { return v == 0; }));
  // The tail of an activation is one piece of code, and reaches past the ordinary values.
  const double large = cell.op >= Op::tanh && cell.op <= Op::hard_swish ? 16 : 8;
  properties.set(Property::magnitude, x.any_input([large](double v) {
    return std::isnormal(v) && (std::fabs(v) < 0.125 || std::fabs(v) > large);
  }));
  properties.set(Property::negative, x.a < 0 && has_positive_domain(cell));
  // Hardware may flush a result that only rounding would have made normal.
  const bool tiny_result = is_subnormal(cell.out, sample.expected) ||
                           (x.got == 0 && is_subnormal(cell.out, sample.expected - 1)) ||
                           (x.expected == 0 && is_subnormal(cell.out, sample.got));
  const Operands zeroed = flushed(cell, sample.operands);
  if (tiny_result || zeroed != sample.operands) {
    properties.set(Property::subnormal);
    properties.set(Property::flushed, (tiny_result && x.got == 0) || x.matches(x.problem, zeroed));
  }
  if (!is_float(cell.out)) return;
  properties.set(Property::signed_zero, x.expected == 0 && x.got == 0);
  properties.set(Property::overflow, std::isinf(x.expected) || std::isinf(x.got));
  // No bound excuses a result outside the op's range, but it may still be close to the right one.
  const bool is_out_of_range = std::fabs(x.got) > record_of(cell.op).bounds.largest_result;
  const double error =
      is_out_of_range ? reference::ulp_error(cell.out, x.got, x.expected) : sample.error;
  properties.set(Property::slight, is_slight(cell.out, error));
  if (cell.op == Op::round && x.got == std::rint(x.got) && x.got != x.expected) {
    add_rounding_properties(x.a, x.got, properties);
  }
}

void add_integer_properties(const Mismatch& x, Properties& properties) {
  const Cell& cell = x.problem.cell;
  properties.set(Property::magnitude, x.any_input([](double v) { return std::fabs(v) > 0x1p24; }));
  if (cell.op == Op::div) {
    properties.set(Property::zero, x.b == 0);
    properties.set(Property::floored, x.b != 0 && x.got == std::floor(x.a / x.b));
  }
  if (!policy_matters(cell)) return;
  Problem other = arithmetic_of(x.problem);
  other.cell.overflow = cell.overflow == Overflow::wrap ? Overflow::saturate : Overflow::wrap;
  const ExactInteger exact = reference::exact_result(cell, x.element.operands);
  properties.set(Property::overflow, exact < info(cell.out).min || exact > info(cell.out).max);
  properties.set(Property::other_policy, x.matches(other));
}

void add_quantized_properties(const Mismatch& x, Properties& properties) {
  const Problem& problem = x.problem;
  const Quantization qa = problem.a().quantization;
  const Quantization qb = problem.b().quantization;
  properties.set(Property::scales, has_extreme_scales(problem));
  if (qa.scale != qb.scale) {
    Problem other = arithmetic_of(problem);
    std::swap(other.inputs[0].quantization.scale, other.inputs[1].quantization.scale);
    const bool scales_alone = x.matches(other);
    std::swap(other.inputs[0].quantization.zero_point, other.inputs[1].quantization.zero_point);
    properties.set(Property::scales_swapped, scales_alone || x.matches(other));
  }
  const double real_a = reference::dequantize(x.a, qa);
  const double real_b = reference::dequantize(x.b, qb);
  if (is_comparison(problem.cell.op)) {
    properties.set(Property::equal, real_a == real_b);
    properties.set(Property::near_ties,
                   std::fabs(real_a - real_b) <= 0x1p-10 * std::max(qa.scale, qb.scale));
    return;
  }
  const double steps = reference::unrounded_steps(problem, x.element.operands);
  const double zero_point = problem.out.quantization.zero_point;
  properties.set(Property::zero,
                 problem.cell.op == Op::div ? real_b == 0 : std::isinf(steps) && real_a == 0);
  properties.set(Property::negative, std::isnan(steps) && real_a < 0);
  properties.set(
      Property::overflow,
      !std::isnan(steps) && !exact_element(problem.cell.out, std::rint(steps) + zero_point));
  properties.set(Property::slight, std::fabs(x.got - x.expected) <= 1);
  add_rounding_properties(steps, x.got - zero_point, properties);
}

// It is for the casts that the functions above leave out.
void add_cast_properties(const Mismatch& x, Properties& properties) {
  const Cell& cell = x.problem.cell;
  const double real = reference::to_reals(x.problem, x.element.operands).a;
  if (is_float(cell.out)) {
    properties.set(Property::slight, is_slight(cell.out, x.element.error));
    properties.set(Property::overflow, std::isinf(x.expected) || std::isinf(x.got));
    properties.set(Property::truncated, x.element.error <= 1 && std::fabs(x.got) < std::fabs(real));
  } else if (is_float(cell.a()) && cell.out != Type::boolean && !std::isnan(real)) {
    const Quantization q = x.problem.out.quantization;
    const double steps = real / q.scale;
    const double whole = is_quantized(cell.out) ? std::rint(steps) : std::trunc(steps);
    const bool fits = exact_element(cell.out, whole + q.zero_point).has_value();
    properties.set(Property::overflow, !fits);
    properties.set(Property::slight, fits && x.element.error <= 1);
    add_rounding_properties(steps, x.got - q.zero_point, properties);
  }
}

// Each input keeps its own scale.
bool matches_swapped(const Mismatch& x) {
  if (is_unary(x.problem.cell.op)) return false;
  Problem other = arithmetic_of(x.problem);
  Operands operands = x.element.operands;
  std::swap(other.cell.inputs[0], other.cell.inputs[1]);
  std::swap(other.inputs[0], other.inputs[1]);
  std::swap(operands[0], operands[1]);
  return x.matches(other, operands);
}

bool is_huge_or_tiny(Type type, double value) {
  if (!is_float(type)) return std::fabs(value) > 0x1p24;
  const double limit = type == Type::f16 ? 0x1p10 : 0x1p16;
  return !Interval{1 / limit, limit}.holds(std::fabs(value));  // NaN counts too.
}

// Whether the gap is tiny, and a few ULP of change in a would move the right result as far.
bool is_near_root(const Mismatch& x) {
  constexpr double kFew = 16;
  const Type type = x.problem.cell.out;
  const double gap = std::fabs(x.got - x.expected);
  if (!(gap <= kFew * reference::ulp(type, 1)) || !std::isnormal(x.a) || std::fabs(x.a) < 0.5) {
    return false;
  }
  Operands next = x.element.operands;
  ++next[0];
  return gap <= kFew * std::fabs(to_real(type, reference::evaluate(x.problem, next)) - x.expected);
}

void add_weight_properties(const Mismatch& x, Properties& properties) {
  const Problem& problem = x.problem;
  const Cell& cell = problem.cell;
  const auto any_of = [&](std::initializer_list<Property> list) {
    return std::ranges::any_of(list, [&](Property property) { return properties.has(property); });
  };
  // With equal scales, a comparison of equal codes involves no rounding.
  const bool plain_comparison =
      is_comparison(cell.op) && problem.a().quantization.scale == problem.b().quantization.scale;
  const bool minor = !plain_comparison && any_of({Property::signed_zero, Property::ties,
                                                  Property::near_ties, Property::slight});
  const bool float_out = is_float(cell.out);
  properties.set(Property::minor, minor);
  properties.set(Property::near_root, !minor && is_approximate(cell) && is_near_root(x));
  // An infinity that should not be there is no excuse, so a float's overflow is judged apart.
  properties.set(Property::unusual,
                 has_unusual_input(cell, x.element.operands) ||
                     any_of({Property::zero, Property::subnormal, Property::scales}) ||
                     (float_out ? x.expected != 0 && is_huge_or_tiny(cell.out, x.expected)
                                : any_of({Property::overflow, Property::negative})));
}

}  // namespace

bool has_extreme_scales(const Problem& problem) {
  if (!is_quantized(problem.cell.a())) return false;
  const auto [low, high] =
      std::minmax(problem.a().quantization.scale, problem.b().quantization.scale);
  const float out = is_quantized(problem.cell.out) ? problem.out.quantization.scale : high;
  const double codes_ratio =
      is_quantized(problem.cell.out) && size_of(problem.cell.out) > size_of(problem.cell.a()) ? 256
                                                                                              : 1;
  return high / 64 >= std::min<double>(low, out * codes_ratio) || std::min(low, out) < 0x1p-24 ||
         std::max(high, out) > 0x1p24;
}

bool has_unusual_input(const Cell& cell, const Operands& operands) {
  for (std::size_t i = 0; i < cell.inputs.size(); ++i) {
    if (is_huge_or_tiny(cell.inputs[i], to_real(cell.inputs[i], operands[i]))) return true;
  }
  return false;
}

Severity severity_of(Properties properties) {
  if (properties.has(Property::minor)) return Severity::rounding;
  return properties.has(Property::unusual) ? Severity::edge : Severity::wrong;
}

Properties properties_of(const Problem& problem, const JudgedElement& sample) {
  const Cell& cell = problem.cell;
  const Mismatch x{problem, sample};
  Properties properties;
  properties.set(Property::general);
  const bool compares = is_comparison(cell.op);
  if (compares && x.expected != 0 && (x.got == 1 || x.got == 255)) {
    properties.set(Property::other_true_value);
    return properties;
  }
  if (is_float(cell.a())) add_float_properties(x, sample, properties);
  if (is_integer(cell.a())) add_integer_properties(x, properties);
  if (is_quantized(cell.a()) && !is_float(cell.out)) add_quantized_properties(x, properties);
  if (cell.op == Op::cast) add_cast_properties(x, properties);
  properties.set(Property::equal, compares && !is_quantized(cell.a()) && x.a == x.b);
  const bool by_chance =
      compares || cell.out == Type::boolean || (cell.op == Op::div && !is_float(cell.a()));
  properties.set(by_chance ? Property::mirrored : Property::swapped, matches_swapped(x));
  add_weight_properties(x, properties);
  return properties;
}

std::string_view key_word(Property symptom) {
  return kSymptomWords[static_cast<std::size_t>(symptom)];
}

}  // namespace ew
