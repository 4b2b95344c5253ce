// The parameters of ops/quantized/verified_multiplier.hpp. An 8-bit output has only 255 ties
// between its codes, so a multiplier can be checked at every one. It is exact if it puts the inputs
// nearest to each tie on the same side as the definition does. One of the three multipliers nearest
// to the true factor usually passes.
#include <cmath>

#include "kernels/quantized/prepare.hpp"

namespace ew::cpu {
namespace {

constexpr std::array kUlpOffsets = {0, 1, -1};

// `excess` has the sign of the value's distance above the tie that follows `below`.
bool rounds_up(double excess, std::int64_t below, Rounding rounding) {
  return excess == 0 ? tie_rounds_up(below, rounding) : excess > 0;
}

class MultiplierVerifier {
 public:
  MultiplierVerifier(const Cell& cell, const Quantizations& quant)
      : quant_(quant),
        codes_(info(cell.a())),
        largest_x_(static_cast<int>(largest_offset(cell.a(), quant.a))),
        largest_y_(static_cast<int>(largest_offset(cell.b(), quant.b))),
        unit_(double{quant.a.scale} * quant.b.scale) {}

  double factor() const { return unit_ / quant_.out.scale; }

  // Whether every output code, before it saturates, fits 16 bits.
  bool fit() const { return factor() > 0x1p-30 && factor() * largest_x_ * largest_y_ < 32000; }

  // Whether the kernel, which rounds by `kernel_rounding`, gives the defined code at every tie.
  // `multiplier` must have at most 31 bits, and be so near the true factor that it moves no tie by
  // as much as half the distance between two products.
  bool rounds_as_defined(double multiplier, Rounding kernel_rounding) const {
    const double inverse = 1 / factor();
    const double error = std::abs(multiplier * inverse - 1) + 0x1p-40;
    for (std::int64_t code = codes_.min; code < codes_.max; ++code) {
      const std::int64_t below = code - quant_.out.zero_point;
      const double tie = static_cast<double>(below) + 0.5;
      const double at_tie = tie * inverse;
      if (std::abs(at_tie) > 0x1p16) continue;
      const int product = static_cast<int>(at_tie + std::copysign(0.5, tie));
      if (std::abs(product - at_tie) > error * std::abs(at_tie)) continue;
      const bool up = rounds_up(product * multiplier - tie, below, kernel_rounding);
      if (definition_rounds_up(product, below) != up && may_occur(std::abs(product))) return false;
    }
    return true;
  }

 private:
  // Returns nothing if the product is so near the tie that the rounding errors of f64 decide.
  std::optional<bool> definition_rounds_up(int product, std::int64_t below) const {
    const double tie = (static_cast<double>(below) + 0.5) * quant_.out.scale;
    const double excess = product * unit_ - tie;
    if (std::abs(excess) > 0x1p-48 * std::abs(tie)) return excess > 0;
    if (std::fma(product, unit_, -tie) != 0) return std::nullopt;
    return tie_rounds_up(below, quant_.rounding);
  }

  bool may_occur(int product) const {
    for (int x = std::max(1, (product + largest_y_ - 1) / largest_y_); x <= largest_x_; ++x) {
      if (product % x == 0) return true;
    }
    return false;
  }

  const Quantizations& quant_;
  const TypeInfo& codes_;
  int largest_x_, largest_y_;
  double unit_;  // This is the exact real value of a product of 1.
};

// Whether the multiplier gives the defined output code for every code of one input. The products
// below are exact, and have so few bits that the definition's division cannot make a false tie.
bool requantizes_as_defined(const Cell& cell, const Quantizations& quant, Quantization input,
                            std::int64_t multiplier, int bits) {
  const TypeInfo& codes = info(cell.a());
  for (std::int64_t x = codes.min - input.zero_point; x <= codes.max - input.zero_point; ++x) {
    const std::int64_t below = (x * multiplier) >> bits;
    const std::int64_t over_tie =
        x * multiplier - (2 * below + 1) * (std::int64_t{1} << (bits - 1));
    if (std::abs(over_tie) > 512) continue;  // The multiplier is off by less than 2.
    const std::int64_t code = below + quant.out.zero_point;
    if (code < codes.min || code >= codes.max) continue;
    const double excess =
        static_cast<double>(x) * input.scale - (static_cast<double>(below) + 0.5) * quant.out.scale;
    if (rounds_up(excess, below, quant.rounding) != (over_tie >= 0)) return false;
  }
  return true;
}

std::optional<VerifiedMinMaxParams::Factor> find_input_multiplier(const Cell& cell,
                                                                  const Quantizations& quant,
                                                                  Quantization input, int shift) {
  const int bits = shift + 15;
  const std::int64_t nearest =
      std::llround(std::ldexp(double{input.scale} / quant.out.scale, bits));
  for (const int offset : kUlpOffsets) {
    const std::int64_t multiplier = nearest + offset;
    if (requantizes_as_defined(cell, quant, input, multiplier, bits))
      return split_factor(multiplier);
  }
  return std::nullopt;
}

}  // namespace

std::optional<VerifiedMulParams> find_fma_multiplier(const Cell& cell, const Quantizations& quant) {
  const MultiplierVerifier verifier(cell, quant);
  if (!verifier.fit()) return std::nullopt;
  const auto nearest = std::bit_cast<std::int32_t>(static_cast<float>(verifier.factor()));
  for (const int offset : kUlpOffsets) {
    const auto factor = std::bit_cast<float>(nearest + offset);
    if (verifier.rounds_as_defined(factor, Rounding::half_even))
      return VerifiedMulParams{zero_points(quant), factor, 0};
  }
  return std::nullopt;
}

std::optional<VerifiedMulParams> find_integer_multiplier(const Cell& cell,
                                                         const Quantizations& quant) {
  const MultiplierVerifier verifier(cell, quant);
  // Under 2^-12, the multiplier would have too few bits for `rounds_as_defined`.
  if (!verifier.fit() || verifier.factor() < 0x1p-12 || verifier.factor() > 0.99)
    return std::nullopt;
  const auto nearest = static_cast<std::int32_t>(std::lround(verifier.factor() * 0x1p31));
  for (const int offset : kUlpOffsets) {
    if (verifier.rounds_as_defined((nearest + offset) * 0x1p-31, Rounding::half_up))
      return VerifiedMulParams{zero_points(quant), 0, nearest + offset};
  }
  return std::nullopt;
}

std::optional<VerifiedMinMaxParams> find_min_max_multipliers(const Cell& cell,
                                                             const Quantizations& quant) {
  const double most_steps = std::max(largest_offset(cell.a(), quant.a) * quant.a.scale,
                                     largest_offset(cell.b(), quant.b) * quant.b.scale) /
                            quant.out.scale;
  // Take the most fraction bits with which every code fits 16 bits before it saturates.
  const int shift = 14 - std::ilogb(most_steps + 257);
  if (shift < 1) return std::nullopt;
  const auto a = find_input_multiplier(cell, quant, quant.a, shift);
  const auto b = a ? find_input_multiplier(cell, quant, quant.b, shift) : std::nullopt;
  if (!a || !b) return std::nullopt;
  const auto bias = static_cast<std::int16_t>((2 * quant.out.zero_point + 1) * (1 << (shift - 1)));
  return VerifiedMinMaxParams{zero_points(quant), *a, *b, bias, static_cast<std::int16_t>(shift)};
}

}  // namespace ew::cpu
