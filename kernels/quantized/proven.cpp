// The params of ops/quantized/proven.hpp. An 8-bit output has only 255 ties between its codes, so a
// multiplier can be tried at each: it is exact if it puts the inputs nearest to a tie on the same
// side as the recipe does. One of the three nearest to the true factor usually is.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

constexpr std::array kNudges = {0, 1, -1};

ZeroPoints zero_points(const Recipe& recipe) {
  return {static_cast<std::int16_t>(recipe.a.zero_point),
          static_cast<std::int16_t>(recipe.b.zero_point),
          static_cast<std::int16_t>(recipe.out.zero_point)};
}

// `excess` has the sign of the value's distance above the tie that follows `below`.
bool rounds_up(double excess, std::int64_t below, Rounding rounding) {
  return excess == 0 ? tie_rounds_up(below, rounding) : excess > 0;
}

class Products {
 public:
  Products(const Cell& cell, const Recipe& recipe)
      : recipe_(recipe),
        codes_(info(cell.a())),
        reach_a_(static_cast<int>(reach(cell.a(), recipe.a))),
        reach_b_(static_cast<int>(reach(cell.b(), recipe.b))),
        unit_(double{recipe.a.scale} * recipe.b.scale) {}

  double factor() const { return unit_ / recipe_.out.scale; }

  // Whether every output code, before it saturates, fits 16 bits.
  bool fit() const { return factor() > 0x1p-30 && factor() * reach_a_ * reach_b_ < 32000; }

  // `multiplier` has at most 31 bits, and moves no tie by as much as half a product.
  bool round_alike(double multiplier, Rounding kernel_rounding) const {
    const double inverse = 1 / factor();
    const double error = std::abs(multiplier * inverse - 1) + 0x1p-40;
    for (std::int64_t code = codes_.min; code < codes_.max; ++code) {
      const std::int64_t below = code - recipe_.out.zero_point;
      const double tie = static_cast<double>(below) + 0.5;
      const double at_tie = tie * inverse;
      if (std::abs(at_tie) > 0x1p16) continue;
      const int product = static_cast<int>(at_tie + std::copysign(0.5, tie));
      if (std::abs(product - at_tie) > error * std::abs(at_tie)) continue;
      const bool up = rounds_up(product * multiplier - tie, below, kernel_rounding);
      if (recipe_rounds_up(product, below) != up && may_occur(std::abs(product))) return false;
    }
    return true;
  }

 private:
  // No answer where the recipe's own roundings decide.
  std::optional<bool> recipe_rounds_up(int product, std::int64_t below) const {
    const double tie = (static_cast<double>(below) + 0.5) * recipe_.out.scale;
    const double excess = product * unit_ - tie;
    if (std::abs(excess) > 0x1p-48 * std::abs(tie)) return excess > 0;
    if (std::fma(product, unit_, -tie) != 0) return std::nullopt;
    return tie_rounds_up(below, recipe_.rounding);
  }

  bool may_occur(int product) const {
    for (int x = std::max(1, (product + reach_b_ - 1) / reach_b_); x <= reach_a_; ++x) {
      if (product % x == 0) return true;
    }
    return false;
  }

  const Recipe& recipe_;
  const TypeInfo& codes_;
  int reach_a_, reach_b_;
  double unit_;  // The value of a product of 1, exactly.
};

// The products below are exact, and of so few bits that the recipe's division makes no false tie.
bool requantizes_alike(const Cell& cell, const Recipe& recipe, Quantization input,
                       std::int64_t multiplier, int bits) {
  const TypeInfo& codes = info(cell.a());
  for (std::int64_t x = codes.min - input.zero_point; x <= codes.max - input.zero_point; ++x) {
    const std::int64_t below = (x * multiplier) >> bits;
    const std::int64_t over_tie =
        x * multiplier - (2 * below + 1) * (std::int64_t{1} << (bits - 1));
    if (std::abs(over_tie) > 512) continue;  // The multiplier is off by less than 2.
    const std::int64_t code = below + recipe.out.zero_point;
    if (code < codes.min || code >= codes.max) continue;
    const double excess = static_cast<double>(x) * input.scale -
                          (static_cast<double>(below) + 0.5) * recipe.out.scale;
    if (rounds_up(excess, below, recipe.rounding) != (over_tie >= 0)) return false;
  }
  return true;
}

std::optional<ProvenChoice::Factor> prove_factor(const Cell& cell, const Recipe& recipe,
                                                 Quantization input, int shift) {
  const int bits = shift + 15;
  const std::int64_t nearest =
      std::llround(std::ldexp(double{input.scale} / recipe.out.scale, bits));
  for (const int nudge : kNudges) {
    const std::int64_t multiplier = nearest + nudge;
    if (!requantizes_alike(cell, recipe, input, multiplier, bits)) continue;
    const std::int64_t whole = (multiplier + (1 << 14)) >> 15;
    return {{static_cast<std::int16_t>(whole),
             static_cast<std::int16_t>(multiplier - whole * (1 << 15))}};
  }
  return std::nullopt;
}

}  // namespace

std::optional<ProvenProduct> prove_fused_product(const Cell& cell, const Recipe& recipe) {
  const Products products(cell, recipe);
  if (!products.fit()) return std::nullopt;
  const auto nearest = std::bit_cast<std::int32_t>(static_cast<float>(products.factor()));
  for (const int nudge : kNudges) {
    const auto factor = std::bit_cast<float>(nearest + nudge);
    if (products.round_alike(factor, Rounding::half_even))
      return ProvenProduct{zero_points(recipe), factor, 0};
  }
  return std::nullopt;
}

std::optional<ProvenProduct> prove_integer_product(const Cell& cell, const Recipe& recipe) {
  const Products products(cell, recipe);
  // Under 2^-12, the multiplier would have too few bits for `round_alike`.
  if (!products.fit() || products.factor() < 0x1p-12 || products.factor() > 0.99)
    return std::nullopt;
  const auto nearest = static_cast<std::int32_t>(std::lround(products.factor() * 0x1p31));
  for (const int nudge : kNudges) {
    if (products.round_alike((nearest + nudge) * 0x1p-31, Rounding::half_up))
      return ProvenProduct{zero_points(recipe), 0, nearest + nudge};
  }
  return std::nullopt;
}

std::optional<ProvenChoice> prove_choice(const Cell& cell, const Recipe& recipe) {
  const double most_steps = std::max(reach(cell.a(), recipe.a) * recipe.a.scale,
                                     reach(cell.b(), recipe.b) * recipe.b.scale) /
                            recipe.out.scale;
  // The most fraction bits with which every code, before it saturates, fits 16 bits.
  const int shift = 14 - std::ilogb(most_steps + 257);
  if (shift < 1) return std::nullopt;
  const auto a = prove_factor(cell, recipe, recipe.a, shift);
  const auto b = a ? prove_factor(cell, recipe, recipe.b, shift) : std::nullopt;
  if (!a || !b) return std::nullopt;
  const auto bias = static_cast<std::int16_t>((2 * recipe.out.zero_point + 1) * (1 << (shift - 1)));
  return ProvenChoice{zero_points(recipe), *a, *b, bias, static_cast<std::int16_t>(shift)};
}

}  // namespace ew::cpu
