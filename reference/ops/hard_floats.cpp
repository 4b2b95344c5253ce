#include "reference/ops/hard_floats.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "reference/ops/record.hpp"

namespace ew::hard_floats {
namespace {

using portable::two_to;

// A unary op's generator spends a draw on b here too. The data behind stored case IDs depend on it.
Operands with_any_signs(const FloatFormat& f, Random& random, Operands sizes) {
  return {f.either_sign(random, sizes[0]), f.either_sign(random, sizes[1])};
}

Operands in_any_order_with_any_signs(const FloatFormat& f, Random& random, Operands sizes) {
  if (random.one_in(2)) std::swap(sizes[0], sizes[1]);
  return with_any_signs(f, random, sizes);
}

Operands product_sizes(const FloatFormat& f, Random& random, bool divide) {
  const double x = f.draw(random, f.bottom, f.top);
  if (random.one_in(3)) return {f.bits(x), f.bits(random.pick({0.5, 0.75, 1.25, 1.5, 2.0, 3.0}))};
  const double result =
      random.one_in(2) ? portable::exp2(f.edge_power(random)) : f.draw(random, f.bottom, f.top);
  return {f.bits(x), f.near(random, divide ? x / result : result / x)};
}

Operands adjacent_sizes(const FloatFormat& f, Random& random) {
  const double x = f.draw(random, f.bottom, f.top);
  return {f.bits(x), f.near(random, x)};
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

Bits angle_size(const FloatFormat& f, Random& random) {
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
double exponent_for(const FloatFormat& f, Bits base, double power) {
  const double size = std::fabs(to_real(f.type, base));
  return std::isnormal(size) && size != 1 ? power / portable::log2(size) : power;
}

}  // namespace

Operands sums(const FloatFormat& f, Random& random) {
  const double x = f.draw(random, f.bottom + f.digits, f.top);
  const double half_step = two_to(portable::binade(x) - f.digits - 1);
  const double y = random.one_in(3) ? x : half_step * random.pick({0.5, 1.0, 3.0, 5.0});
  return in_any_order_with_any_signs(f, random, {f.bits(x), f.near(random, y)});
}

Operands products(const FloatFormat& f, Random& random) {
  return in_any_order_with_any_signs(f, random, product_sizes(f, random, false));
}

Operands quotients(const FloatFormat& f, Random& random) {
  return with_any_signs(f, random, product_sizes(f, random, true));
}

Operands neighbours(const FloatFormat& f, Random& random) {
  return in_any_order_with_any_signs(f, random, adjacent_sizes(f, random));
}

Operands any_size(const FloatFormat& f, Random& random) {
  return with_any_signs(f, random, adjacent_sizes(f, random));
}

Operands halves(const FloatFormat& f, Random& random) {
  const double half = std::floor(f.draw(random, -1, f.digits + 1)) + 0.5;
  return with_any_signs(f, random, {f.near(random, half)});
}

Operands whole_numbers(const FloatFormat& f, Random& random) {
  const std::int64_t top = random.one_in(4) ? std::min<std::int64_t>(f.top, 65) : f.digits + 1;
  return {f.either_sign(random, f.near(random, std::ceil(f.draw(random, -1, top))))};
}

Operands squares(const FloatFormat& f, Random& random) {
  const double root = f.draw(random, f.bottom / 2, f.top / 2);
  const double tie = root + two_to(portable::binade(root) - f.digits - 1);
  return {f.near(random, random.one_in(4) ? root * root : tie * tie)};
}

Operands square_roots(const FloatFormat& f, Random& random) {
  const double size = random.one_in(2) ? portable::exp2(f.edge_power(random) / 2)
                                       : f.draw(random, f.bottom / 2 - 1, f.top / 2 + 1);
  return {f.either_sign(random, f.near(random, size, 4))};
}

Operands tangents(const FloatFormat& f, Random& random) {
  constexpr std::array kSplits = {0.2679492, 0.41421356, 0.4375,     0.5,   0.6875,
                                  1.0,       1.1875,     2.41421356, 2.4375};
  const double size = random.one_in(2)   ? random.pick(kSplits)
                      : random.one_in(2) ? f.draw(random, -4, 4)
                                         : f.draw(random, f.bottom, f.top);
  return {f.either_sign(random, f.near(random, size, 16))};
}

Operands exponents(const FloatFormat& f, Random& random) {
  if (random.one_in(4)) return {f.either_sign(random, f.bits(f.draw(random, -f.digits - 3, -1)))};
  // Range reduction changes its step at the odd multiples of ln(2) / 2.
  const double power =
      random.one_in(3) ? f.edge_power(random) : std::rint(2 * f.power_at(random.uniform(0, 1))) / 2;
  return {f.near(random, power * std::numbers::ln2, std::int64_t{1} << random.between(0, 6))};
}

Operands binade_splits(const FloatFormat& f, Random& random) {
  if (random.one_in(3)) return {f.near_one(random)};
  const double scale = two_to(random.between(f.bottom, f.top));
  return {f.near(random, scale * random.pick({1.0, std::numbers::sqrt2, 4.0 / 3, 1.5}), 4)};
}

Operands angles(const FloatFormat& f, Random& random) {
  return with_any_signs(f, random, {angle_size(f, random)});
}

Operands powers(const FloatFormat& f, Random& random) {
  const Bits base = random.one_in(2)   ? f.near_one(random)
                    : random.one_in(2) ? f.bits(f.draw(random, -2, 2))
                                       : f.bits(f.draw(random, f.bottom, f.top));
  const double power = random.one_in(2) ? f.edge_power(random) : f.power_at(random.uniform(0, 1));
  const double exponent = exponent_for(f, base, power);
  if (!random.one_in(3)) return {base, f.near(random, exponent, 2)};
  return {base | top_bit(f.type), f.bits(std::rint(exponent) + random.pick({0.0, 1.0, 0.5}))};
}

Operands power_grid(const FloatFormat& f, std::int64_t index) {
  const auto point = static_cast<std::uint64_t>(index % kGridSize);
  // Each point is moved at random within its square of the grid, to fill the low bits.
  Random random(point);
  const double across = (static_cast<double>(point >> 8U) + random.uniform(0, 1)) * 0x1p-20;
  const double along = (static_cast<double>(point & 255U) + random.uniform(0, 1)) * 0x1p-8;
  const auto base = static_cast<Bits>(across * static_cast<double>(infinity_bits(f.type)));
  return {base, f.bits(exponent_for(f, base, f.power_at(along)))};
}

}  // namespace ew::hard_floats
