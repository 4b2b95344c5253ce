#include "validation/judge/contract_scales.hpp"

#include <fmt/format.h>

#include <cmath>
#include <limits>

namespace ew {
namespace {

using Limits = std::numeric_limits<float>;

constexpr Interval kValidScales = {Limits::min(), Limits::max()};
constexpr int kWidestShift = Limits::max_exponent - Limits::min_exponent;

// The scales of a cell's quantized tensors, as its inputs and then its output. The last one is the
// divisor of every ratio, since a comparison's output has no scale.
using Scales = std::vector<double>;

Scales scales_of(const Cell& cell, const Quantizations& quantizations) {
  Scales scales;
  scales.reserve(cell.inputs.size() + 1);
  for (std::size_t i = 0; i < cell.inputs.size(); ++i)
    scales.push_back(quantizations.inputs[i].scale);
  if (is_quantized(cell.out)) scales.push_back(quantizations.out.scale);
  return scales;
}

Quantizations quantizations_of(const Problem& problem) {
  Quantizations quantizations{.out = problem.out.quantization};
  for (std::size_t i = 0; i < problem.inputs.size(); ++i)
    quantizations.inputs[i] = problem.inputs[i].quantization;
  return quantizations;
}

bool has_limits(const Terms& terms, const Cell& cell) {
  return (terms.scale || terms.scale_ratio) && is_quantized(cell.a());
}

bool multiplies(const Cell& cell) { return cell.op == Op::mul; }

struct Excess {
  const char* what;
  double value;
  Interval range;
};

std::optional<Excess> find_excess(const Terms& terms, const Cell& cell, const Scales& scales) {
  const Interval range = terms.scale.value_or(kValidScales);
  for (const double scale : scales) {
    if (!range.holds(scale)) return Excess{"scale", scale, range};
  }
  for (std::size_t i = 0; terms.scale_ratio && i + 1 < scales.size(); ++i) {
    const double ratio = (multiplies(cell) ? scales[0] * scales[1] : scales[i]) / scales.back();
    if (!terms.scale_ratio->holds(ratio)) return Excess{"scale ratio", ratio, *terms.scale_ratio};
  }
  return std::nullopt;
}

// Returns an f32 in the range that differs from `scale` by the least power of two, or else the
// nearest one. If the range holds no f32, the result is outside it.
double moved_into(double scale, Interval range) {
  double moved = scale;
  while (moved < range.low) moved *= 2;
  while (moved > range.high) moved /= 2;
  if (range.holds(moved)) return moved;
  const auto nearest = static_cast<float>(
      std::clamp(scale < range.low ? range.low : range.high, kValidScales.low, kValidScales.high));
  if (range.holds(nearest)) return nearest;
  return std::nextafter(nearest, nearest < range.low ? Limits::max() : Limits::min());
}

class ScaleFitter {
 public:
  ScaleFitter(const Terms& terms, const Cell& cell, const Scales& drawn, const FixedScales& fixed)
      : terms_(terms), cell_(cell), drawn_(drawn) {
    for (std::size_t i = 0; i < drawn.size(); ++i) {
      const bool is_fixed = i < cell.inputs.size() ? fixed.inputs[i] : fixed.out;
      free_.push_back(!is_fixed);
    }
  }

  std::optional<Scales> run() const {
    for (int distance = 1; distance <= kWidestShift; ++distance) {
      for (const int shift : {-distance, distance}) {
        if (Scales scales = shifted(shift); fits(scales)) return scales;
      }
    }
    // A very narrow range may hold no ratio of the drawn scales, but hold one of round ones.
    Scales ones = drawn_;
    for (std::size_t i = 0; i < ones.size(); ++i) ones[i] = free_[i] ? 1 : ones[i];
    for (const Scales& start : {drawn_, ones}) {
      if (Scales scales = one_by_one(start); fits(scales)) return scales;
    }
    return std::nullopt;
  }

 private:
  bool fits(const Scales& scales) const { return !find_excess(terms_, cell_, scales); }

  // Moves the inputs by 2^shift, and the output as far as the results move.
  Scales shifted(int shift) const {
    const int degree = record_of(cell_.op).scaling.degree;
    Scales scales = drawn_;
    for (std::size_t i = 0; i < scales.size(); ++i) {
      if (free_[i])
        scales[i] = std::ldexp(scales[i], shift * (i < cell_.inputs.size() ? 1 : degree));
    }
    return scales;
  }

  Interval room_of(std::size_t i) const {
    return free_[i] ? terms_.scale.value_or(kValidScales) : Interval{drawn_[i], drawn_[i]};
  }

  void move(Scales& scales, std::size_t i, Interval wanted) const {
    const Interval room = room_of(i);
    const Interval both = {std::clamp(wanted.low, room.low, room.high),
                           std::clamp(wanted.high, room.low, room.high)};
    scales[i] = moved_into(scales[i], both);
  }

  // Each scale moves only so far that the later ones can still bring the ratios into range.
  Scales one_by_one(Scales scales) const {
    const Interval ratio = terms_.scale_ratio.value_or(Interval{0, INFINITY});
    const std::size_t last = scales.size() - 1;
    if (multiplies(cell_)) {
      const Interval a = room_of(0), b = room_of(1);
      move(scales, last, {a.low * b.low / ratio.high, a.high * b.high / ratio.low});
      const Interval product = {ratio.low * scales[last], ratio.high * scales[last]};
      move(scales, 0, {product.low / b.high, product.high / b.low});
      move(scales, 1, {product.low / scales[0], product.high / scales[0]});
      return scales;
    }
    Interval divisor = kValidScales;
    for (std::size_t i = 0; i < last; ++i) {
      divisor = {std::max(divisor.low, room_of(i).low / ratio.high),
                 std::min(divisor.high, room_of(i).high / ratio.low)};
    }
    move(scales, last, divisor);
    for (std::size_t i = 0; i < last; ++i)
      move(scales, i, {ratio.low * scales[last], ratio.high * scales[last]});
    return scales;
  }

  const Terms& terms_;
  const Cell& cell_;
  const Scales& drawn_;
  std::vector<bool> free_;
};

}  // namespace

bool covers_scales(const Terms& terms, const Cell& cell, const Quantizations& quantizations) {
  return !has_limits(terms, cell) || !find_excess(terms, cell, scales_of(cell, quantizations));
}

bool covers_scales(const Terms& terms, const Problem& problem) {
  return covers_scales(terms, problem.cell, quantizations_of(problem));
}

Status check_scales(const Contract& contract, const Cell& cell,
                    const Quantizations& quantizations) {
  const Terms& terms = contract.of(cell);
  if (covers_scales(terms, cell, quantizations)) return {};
  const Excess excess = *find_excess(terms, cell, scales_of(cell, quantizations));
  return invalid(fmt::format(
      "nothing could be checked: {} has a {} of {:.7g}, and {} covers only {:.7g} to {:.7g}",
      name(cell), excess.what, excess.value, contract.name, excess.range.low, excess.range.high));
}

Status check_scales(const Contract& contract, const Problem& problem) {
  return check_scales(contract, problem.cell, quantizations_of(problem));
}

bool confine_scales(const Terms& terms, Case& test, const FixedScales& fixed) {
  const Cell& cell = test.cell;
  Quantizations& quantizations = test.quantizations;
  if (covers_scales(terms, cell, quantizations)) return true;
  const Scales drawn = scales_of(cell, quantizations);
  const std::optional<Scales> scales = ScaleFitter(terms, cell, drawn, fixed).run();
  if (!scales) return false;
  for (std::size_t i = 0; i < scales->size(); ++i) {
    (i < cell.inputs.size() ? quantizations.inputs[i] : quantizations.out).scale =
        static_cast<float>((*scales)[i]);
  }
  return true;
}

}  // namespace ew
