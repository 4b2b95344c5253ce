#include "reference/ops/hard_activations.hpp"

#include <numbers>

#include "core/parameters.hpp"
#include "reference/ops/integer_draws.hpp"

namespace ew::hard_activations {
namespace {

// Beyond `tail`, the function has reached its limit in every float type.
Operands draw(const FloatFormat& f, Random& random, double tail,
              std::initializer_list<double> landmarks) {
  const auto size = [&] {
    switch (random.below(6)) {
      case 0: return f.draw(random, -f.digits - 3, -1);
      case 1: return f.draw(random, f.bottom, f.top);
      case 2: return random.uniform(0, tail);
      case 3: return random.uniform(0, tail / 4);
      default: return random.pick(landmarks);
    }
  }();
  const std::int64_t steps = std::int64_t{1} << random.between(0, f.digits / 2);
  return {f.either_sign(random, f.near(random, size, steps))};
}

}  // namespace

Operands saturating(const FloatFormat& f, Random& random) {
  return draw(f, random, 12,
              {0.0004, 0.125, 0.5,  0.55, 0.625, 0.84375, 0.921875, 1,     1.25, 2,
               2.857,  3.83,  3.92, 4,    6,     7.9053,  8.664,    9.011, 10,   44.36});
}

Operands logistic(const FloatFormat& f, Random& random) {
  constexpr double kLn2 = std::numbers::ln2;
  const double edge = std::fabs(f.edge_power(random)) * kLn2;
  const double last_digit = static_cast<double>(f.digits + random.between(0, 2)) * kLn2;
  return draw(f, random, static_cast<double>(10 - f.bottom) * kLn2,
              {edge, edge, edge + 4.5, last_digit, kLn2 / 2, kLn2, 1, 1.2785, 5, 10, 18, 20});
}

Operands gaussian(const FloatFormat& f, Random& random) {
  // Near 7e12 the cube overflows in f32, and near 40 it does in f16.
  const double cube_overflows = portable::exp2(static_cast<double>(f.top + 1) / 3);
  return draw(f, random, 16,
              {0.7518, 1, std::numbers::sqrt2, 3, 4, 5.42, 5.657, 10.06, 10.8, 13.15, 14.4,
               cube_overflows});
}

Operands around_three(const FloatFormat& f, Random& random) {
  return draw(f, random, 8, {1.5, 3, 3, 6, f.largest() / 6, f.largest() / 2});
}

Operands near_bounds(const Problem& problem, Random& random) {
  const Type type = problem.cell.a();
  const Clamp clamp = problem.parameters.clamp.value_or(Clamp());
  const Number bound = random.one_in(2) ? clamp.low : clamp.high;
  if (is_float(type)) return {FloatFormat(type).near(random, to_double(bound), 2)};
  return {saturated(type, ExactInteger{std::get<std::int64_t>(bound)} + random.between(-2, 2))};
}

}  // namespace ew::hard_activations
