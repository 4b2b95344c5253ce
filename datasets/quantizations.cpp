#include "datasets/quantizations.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "reference/scalar.hpp"
#include "support/portable_math.hpp"

namespace ew {
namespace {

// The sweep's ordinary floats are smaller than this.
constexpr double kLargestOrdinary = 8;

float valid_scale(double scale) {
  using Limits = std::numeric_limits<float>;
  return static_cast<float>(std::clamp<double>(scale, Limits::min(), Limits::max()));
}

class QuantizationDraw {
 public:
  QuantizationDraw(const Cell& cell, Random& random)
      : cell_(cell), record_(record_of(cell.op)), codes_(info(cell.a())), random_(random) {}

  Quantizations of_kind(QuantizationKind kind) {
    switch (kind) {
      case QuantizationKind::realistic: return fitted({{realistic(), realistic()}});
      case QuantizationKind::equal: return related(1);
      case QuantizationKind::power_of_two: return powers_of_two();
      case QuantizationKind::halves: return {{central(0.5), central(0.5)}, central(1)};
      case QuantizationKind::decimal: return {{central(0.1), central(0.3)}, central(0.2)};
      case QuantizationKind::doubled: return related(2);
      case QuantizationKind::near_tie: return near_tie();
      case QuantizationKind::under_tie: return under_tie();
      case QuantizationKind::lopsided: return lopsided();
      case QuantizationKind::magnified: return magnified();
      case QuantizationKind::extreme: break;
    }
    return {{extreme(), extreme()}, extreme()};
  }

 private:
  static double steps_of(Type type) { return static_cast<double>(info(type).max - info(type).min); }
  double steps() const { return steps_of(cell_.a()); }

  static Quantization with_zero(Type type, double scale, std::int64_t zero) {
    const std::int64_t code =
        type == Type::qsymm16 ? 0 : std::clamp(zero, info(type).min, info(type).max);
    return {valid_scale(scale), static_cast<std::int32_t>(code)};
  }

  Quantization with_zero(double scale, std::int64_t zero) const {
    return with_zero(cell_.a(), scale, zero);
  }

  Quantization central(double scale) {
    return with_zero(scale, (codes_.min + codes_.max) / 2 + random_.between(-40, 40));
  }

  double scale_between(std::int64_t low, std::int64_t high) {
    const double binade = portable::two_to(random_.between(low, high));
    return binade * random_.uniform(1, 2);
  }

  // Activations that span 2 to 16, some of them after a ReLU.
  Quantization realistic() {
    if (is_float(cell_.a())) return {};
    const double scale = scale_between(1, 3) / steps();
    const bool after_relu = !record_.scaling.needs_negative_inputs && random_.one_in(4);
    return after_relu ? with_zero(scale, codes_.min) : central(scale);
  }

  Quantization extreme() {
    const double scale = random_.one_in(3) ? random_.pick({0.0, 1e39}) : scale_between(-126, 127);
    return with_zero(scale, random_.pick({codes_.min, codes_.max, codes_.min + 128}));
  }

  double sample_result(const Quantizations& q) {
    const auto input = [&](Quantization of) {
      if (is_float(cell_.a())) return random_.uniform(-kLargestOrdinary, kLargestOrdinary);
      return reference::dequantize(static_cast<double>(random_.between(codes_.min, codes_.max)),
                                   of);
    };
    const Reals reals{.a = input(q.inputs[0]), .b = input(q.inputs[1]), .alpha = 0.2};
    const double result = record_.scaling.portable_estimate != nullptr
                              ? record_.scaling.portable_estimate(reals)
                              : record_.definition.real(reals);
    return std::isfinite(result) ? result : 0;
  }

  Type fitted_type() const { return is_quantized(cell_.out) ? cell_.out : cell_.a(); }

  // Sets the output as calibration would, so that a few results saturate and most do not.
  Quantizations fitted(Quantizations q) {
    std::array<double, 32> results{};
    for (double& result : results) result = sample_result(q);
    std::sort(results.begin(), results.end());
    const double low = std::min(results[1], 0.0);
    const double high = std::max(results[results.size() - 2], 0.0);
    const double span = fitted_type() == Type::qsymm16 ? 2 * std::max(-low, high) : high - low;
    const double scale = span > 0 ? span / steps_of(fitted_type()) : q.inputs[0].scale;
    q.out = with_zero(fitted_type(), scale,
                      info(fitted_type()).min + static_cast<std::int64_t>(-low / scale));
    return q;
  }

  // Equal inputs, and an output whose scale is `factor` times theirs.
  Quantizations related(double factor) {
    const Quantization q = central(scale_between(1, 2) / steps());
    return {{q, q}, with_zero(q.scale * factor, q.zero_point)};
  }

  Quantizations powers_of_two() {
    const auto rounded = [](Quantization q) {
      return Quantization{valid_scale(portable::two_to(portable::binade(q.scale) + 1)),
                          q.zero_point};
    };
    Quantizations q = fitted({{rounded(realistic()), rounded(realistic())}});
    q.out = rounded(q.out);
    return q;
  }

  // Puts one result within an f32 rounding error of a tie, or two inputs that close to each other.
  Quantizations near_tie() {
    Quantizations q = fitted({{realistic(), realistic()}});
    if (is_comparison(cell_.op)) {
      q.inputs[1].scale =
          valid_scale(q.inputs[0].scale * random_.pick({1 + 0x1p-23, 3.0, 1.0 / 3, 0.6, 1.4}));
      return q;
    }
    for (int attempt = 0; attempt < 64; ++attempt) {
      const double result = sample_result(q);
      const double tie = std::floor(result / q.out.scale) + 0.5;
      const double code = tie + q.out.zero_point;
      const float scale = valid_scale(result / tie);
      if (std::fabs(tie) < 4 || result / scale == tie) continue;
      const TypeInfo& codes = info(fitted_type());
      if (code < static_cast<double>(codes.min) || code > static_cast<double>(codes.max)) continue;
      q.out.scale = scale;
      break;
    }
    return q;
  }

  // One operand makes ties, and the other moves them by about the last bit of an f64.
  Quantizations under_tie() {
    Quantizations q{{central(1), central(portable::two_to(random_.between(-57, -53)))}, central(2)};
    if (!is_unary(cell_.op) && random_.one_in(2)) std::swap(q.inputs[0], q.inputs[1]);
    return q;
  }

  Quantizations lopsided() {
    const double scale = scale_between(-50, 40);
    const std::int64_t gap = random_.between(6, 26);
    const double other = scale * scale_between(gap, gap);
    Quantizations q{{central(scale), central(other)}};
    if (random_.one_in(2)) std::swap(q.inputs[0], q.inputs[1]);
    return fitted(q);
  }

  // Results far past the codes unless the operands cancel. Products go past 32 bits.
  Quantizations magnified() {
    const double scale = random_.one_in(2) ? 1 : scale_between(0, 8);
    const bool product = record_.scaling.degree > 1;
    return {{central(scale), central(scale)},
            central(scale * portable::two_to(-random_.between(product ? 18 : 8, 32)))};
  }

  Cell cell_;
  const OpRecord& record_;
  const TypeInfo& codes_;
  Random& random_;
};

}  // namespace

Quantizations draw_quantizations(const Cell& cell, QuantizationKind kind, Random& random) {
  using enum QuantizationKind;
  const bool fits_the_output =
      is_quantized(cell.out) && (kind == realistic || kind == power_of_two || kind == near_tie);
  if (cell.op == Op::cast && !fits_the_output) {
    // Each side gets what it would have in a cell that changes only the scale. The same draws serve
    // both, so that a kind's relation between the two scales still holds.
    const std::uint64_t seed = random.bits();
    const auto side = [&](Type type) {
      Random same(seed);
      return is_quantized(type) ? draw_quantizations(uniform_cell(Op::clamp, type), kind, same)
                                : Quantizations();
    };
    return {side(cell.a()).inputs, side(cell.out).out};
  }
  Quantizations q = QuantizationDraw(cell, random).of_kind(kind);
  for (std::size_t i = cell.inputs.size(); i < kMaxInputs; ++i) q.inputs[i] = {};
  if (!is_quantized(cell.a())) q.inputs = {};
  if (!is_quantized(cell.out)) q.out = {};
  return q;
}

std::vector<Quantizations> variations_of(const Cell& cell, const Quantizations& realistic) {
  std::vector<std::size_t> tensors = tensors_of(cell);
  std::erase_if(tensors, [&](std::size_t tensor) { return !is_quantized(type_of(cell, tensor)); });
  std::vector<Quantizations> sets;
  const auto add = [&](const Quantizations& q) {
    if (std::ranges::count(sets, q) == 0) sets.push_back(q);
  };
  // The zero point that lies so many codes above the lowest.
  const auto zero_point = [&](std::size_t tensor, std::int64_t above) {
    const Type type = type_of(cell, tensor);
    return static_cast<std::int32_t>(type == Type::qsymm16 ? 0 : info(type).min + above);
  };
  Quantizations central = realistic;
  for (const std::size_t tensor : tensors)
    central[tensor].zero_point = zero_point(tensor, 118 + 7 * static_cast<int>(tensor));

  for (const std::int64_t above : {0, 255, 128}) {
    Quantizations all = central;
    for (const std::size_t tensor : tensors) {
      Quantizations one = central;
      all[tensor].zero_point = one[tensor].zero_point = zero_point(tensor, above);
      if (above != 128) add(one);
    }
    add(all);
  }

  // Two tensors have equal scales or equal quantizations, and then all three have equal scales.
  Quantizations equal = central;
  for (const std::size_t tensor : tensors) equal[tensor].scale = central[tensors.front()].scale;
  add(equal);
  for (std::size_t i = 1; i < tensors.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      Quantizations pair = central;
      pair[tensors[i]].scale = pair[tensors[j]].scale;
      add(pair);
      if (type_of(cell, tensors[i]) != type_of(cell, tensors[j])) continue;
      for (Quantizations q : {pair, equal}) {
        q[tensors[i]] = q[tensors[j]];
        add(q);
      }
    }
  }

  for (const std::size_t tensor : {tensors.front(), tensors.back()}) {
    for (const float factor : {1.F / 40, 1.F / 6, 5.F, 30.F}) {
      Quantizations q = central;
      q[tensor].scale *= factor;
      add(q);
    }
  }
  Quantizations unit = central;
  for (const std::size_t tensor : tensors) unit[tensor] = {1, 0};
  add(unit);
  return sets;
}

}  // namespace ew
