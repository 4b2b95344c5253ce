#include <cmath>
#include <limits>
#include <numbers>

#include "datasets/draws.hpp"
#include "datasets/portable_math.hpp"

namespace ew::floats {
namespace {

using portable::two_to;

// A float type's landmarks.
struct Format {
  explicit constexpr Format(Type of)
      : type(of),
        digits(fraction_width(of)),
        top(exponent_bias(of)),
        bottom(1 - top - digits),
        infinity(static_cast<Bits>(2 * top + 1) << fraction_width(of)),
        quiet(Bits{1} << (fraction_width(of) - 1)) {}

  Bits bits(double value) const { return to_bits(type, value); }

  // A positive value in one of these binades.
  double draw(Random& random, std::int64_t low, std::int64_t high) const {
    const double scale = two_to(random.between(low, high));
    return round_to(type, random.uniform(1, 2) * scale);
  }

  // The nearest value, or one of its neighbours.
  Bits near(Random& random, double value, std::int64_t steps = 1) const {
    return (bits(value) + static_cast<Bits>(random.between(-steps, steps))) & mask_of(type);
  }

  Bits either_sign(Random& random, Bits value) const {
    return random.one_in(2) ? value ^ top_bit(type) : value;
  }

  // Close to 1, at any distance on either side.
  Bits near_one(Random& random) const {
    return near(random, 1, std::int64_t{1} << random.between(0, digits - 1));
  }

  // log2 of a result that is about to overflow, turn subnormal or vanish.
  double edge(Random& random) const {
    return static_cast<double>(random.pick({top + 1, 1 - top, bottom, bottom - 1}));
  }

  // log2 of any result, from just under the range to just over it.
  double anywhere(double fraction) const {
    return static_cast<double>(bottom - 2) + fraction * static_cast<double>(top - bottom + 4);
  }

  Type type;
  std::int64_t digits;  // After the point.
  std::int64_t top;     // The largest binade.
  std::int64_t bottom;  // The binade of the smallest subnormal.
  Bits infinity;
  Bits quiet;
};

std::vector<Bits> list_special(const Format& f) {
  const Bits minus = top_bit(f.type);
  return {
      0,         minus,      f.infinity, minus | f.infinity, f.infinity | f.quiet, f.infinity + 1,
      f.bits(1), f.bits(-1), 1,          f.infinity - 1,     f.bits(-2),           f.bits(2.5)};
}

std::vector<Bits> list_limits(const Format& f) {
  std::vector<Bits> list = {0, 1, f.infinity - 1, f.infinity, f.infinity + 1, f.infinity | f.quiet};
  list.push_back(mask_of(f.type) >> 1U);
  for (const double value : {1.5, 2.0, 2.5, 3.0, two_to(f.top), two_to(f.digits + 1), 0x1p31}) {
    list.push_back(f.bits(value));
  }
  for (const double value :
       {two_to(1 - f.top), 0.5, 1.0, two_to(f.digits), two_to(f.top / 2 + 1)}) {
    list.insert(list.end(), {f.bits(value) - 1, f.bits(value), f.bits(value) + 1});
  }
  for (std::size_t i = list.size(); i-- > 0;) list.push_back(list[i] | top_bit(f.type));
  return list;
}

// Sums that are ties or nearly so, and differences that cancel.
Pair hard_sum(const Format& f, Random& random) {
  const double x = f.draw(random, f.bottom + f.digits, f.top);
  const double half_step = two_to(portable::binade(x) - f.digits - 1);
  const double y = random.one_in(3) ? x : half_step * random.pick({0.5, 1.0, 3.0, 5.0});
  return {f.bits(x), f.near(random, y)};
}

// Products and quotients that are ties, or that lie at an edge of the range.
Pair hard_product(const Format& f, Random& random, bool divide) {
  const double x = f.draw(random, f.bottom, f.top);
  if (random.one_in(3)) return {f.bits(x), f.bits(random.pick({0.5, 0.75, 1.25, 1.5, 2.0, 3.0}))};
  const double result =
      random.one_in(2) ? portable::exp2(f.edge(random)) : f.draw(random, f.bottom, f.top);
  return {f.bits(x), f.near(random, divide ? x / result : result / x)};
}

Bits hard_exp(const Format& f, Random& random) {
  if (random.one_in(4)) return f.either_sign(random, f.bits(f.draw(random, -f.digits - 3, -1)));
  // Range reduction changes its step at the odd multiples of ln(2) / 2.
  const double power =
      random.one_in(3) ? f.edge(random) : std::rint(2 * f.anywhere(random.uniform(0, 1))) / 2;
  return f.near(random, power * std::numbers::ln2, std::int64_t{1} << random.between(0, 6));
}

Bits hard_root(const Format& f, Random& random) {
  if (random.one_in(3)) return f.near_one(random);
  const double scale = two_to(random.between(f.bottom, f.top));
  return f.near(random, scale * random.pick({1.0, std::numbers::sqrt2, 4.0 / 3, 1.5}), 4);
}

// The f32 values up to 2^20 that come closest to a multiple of pi / 2: about ten in each binade.
std::vector<double> search_right_angles() {
  std::vector<double> found;
  for (int k = 1; k < 667'545; ++k) {
    const double angle = k * (std::numbers::pi / 2);
    if (std::fabs(static_cast<float>(angle) - angle) < 0x1p-20) found.push_back(angle);
  }
  return found;
}

Bits hard_angle(const Format& f, Random& random) {
  const std::size_t kind = f.type == Type::f32 ? random.below(4) : 0;
  if (kind == 1) return f.near(random, 0x1p20, std::int64_t{1} << random.between(0, 22));
  if (kind == 2) {
    static const std::vector<double> closest = search_right_angles();
    return f.bits(random.pick(closest));
  }
  const double turns = std::rint(f.draw(random, 0, std::min<std::int64_t>(f.top - 1, 24)));
  return f.near(random, turns * (std::numbers::pi / 2));
}

// The exponent that takes `base` to about 2^power.
double exponent_for(const Format& f, Bits base, double power) {
  const double size = std::fabs(to_value(f.type, base));
  return std::isnormal(size) && size != 1 ? power / portable::log2(size) : power;
}

Pair hard_power(const Format& f, Random& random) {
  const Bits base = random.one_in(2)   ? f.near_one(random)
                    : random.one_in(2) ? f.bits(f.draw(random, -2, 2))
                                       : f.bits(f.draw(random, f.bottom, f.top));
  const double power = random.one_in(2) ? f.edge(random) : f.anywhere(random.uniform(0, 1));
  const double exponent = exponent_for(f, base, power);
  if (!random.one_in(3)) return {base, f.near(random, exponent, 2)};
  return {base | top_bit(f.type), f.bits(std::rint(exponent) + random.pick({0.0, 1.0, 0.5}))};
}

Pair hard_sizes(Op op, const Format& f, Random& random) {
  switch (op) {
    case Op::add:
    case Op::sub:
    case Op::squared_diff: return hard_sum(f, random);
    case Op::mul:
    case Op::prelu: return hard_product(f, random, false);
    case Op::div: return hard_product(f, random, true);
    case Op::sin: return {hard_angle(f, random)};
    case Op::round: return {f.near(random, std::floor(f.draw(random, -1, f.digits + 1)) + 0.5)};
    default: {
      const double x = f.draw(random, f.bottom, f.top);
      return {f.bits(x), f.near(random, x)};
    }
  }
}

}  // namespace

const std::vector<Bits>& special(Type type) {
  static const std::array lists = {list_special(Format(Type::f32)),
                                   list_special(Format(Type::f16))};
  return lists[type == Type::f32 ? 0 : 1];
}

const std::vector<Bits>& limits(Type type) {
  static const std::array lists = {list_limits(Format(Type::f32)), list_limits(Format(Type::f16))};
  return lists[type == Type::f32 ? 0 : 1];
}

Pair ordinary(const Cell& cell, Random& random) {
  const unsigned digits = fraction_width(cell.a);
  const auto draw = [&](Bits sign) {
    const Bits eighth = static_cast<Bits>(exponent_bias(cell.a) - 3) << digits;
    const Bits bits = random.bits();
    return (bits & sign) | (eighth + bits % (Bits{6} << digits));
  };
  const bool positive = cell.op == Op::log || cell.op == Op::rsqrt || cell.op == Op::pow;
  return {draw(positive ? 0 : top_bit(cell.a)), draw(top_bit(cell.a))};
}

Pair any(const Cell& cell, Random& random) {
  Pair pair{random.bits() & mask_of(cell.a), random.bits() & mask_of(cell.a)};
  if (is_unary(cell.op) || random.one_in(2)) return pair;
  // Two unrelated floats seldom interact, so half of the time the second suits the first.
  if (cell.op == Op::pow) return grid(cell.a, random.between(0, kGridSize - 1));
  const Bits own = top_bit(cell.a) | ((Bits{8} << fraction_width(cell.a)) - 1);
  return {pair.a, (pair.a & ~own) | (pair.b & own)};
}

Pair hard(const Cell& cell, Random& random) {
  const Format f(cell.a);
  if (cell.op == Op::pow) return hard_power(f, random);
  if (cell.op == Op::exp) return {hard_exp(f, random)};
  if (cell.op == Op::log || cell.op == Op::rsqrt) return {hard_root(f, random)};
  Pair pair = hard_sizes(cell.op, f, random);
  if (!is_unary(cell.op) && cell.op != Op::div && random.one_in(2)) std::swap(pair.a, pair.b);
  return {f.either_sign(random, pair.a), f.either_sign(random, pair.b)};
}

Pair grid(Type type, std::int64_t index) {
  const Format f(type);
  const auto point = static_cast<std::uint64_t>(index % kGridSize);
  // Each point is moved at random within its square of the grid, to fill the low bits.
  Random random(point);
  const double across = (static_cast<double>(point >> 8U) + random.uniform(0, 1)) * 0x1p-20;
  const double along = (static_cast<double>(point & 255U) + random.uniform(0, 1)) * 0x1p-8;
  const auto base = static_cast<Bits>(across * f.infinity);
  return {base, f.bits(exponent_for(f, base, f.anywhere(along)))};
}

}  // namespace ew::floats
