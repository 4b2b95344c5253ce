#include "core/parameters.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/element.hpp"

namespace ew {
namespace {

Status complete_alpha(const Cell& cell, std::optional<float>& alpha) {
  if (!has_flag(cell.op, kHasAlpha)) {
    return alpha ? invalid(std::string(name(cell.op)) + " takes no alpha") : Status();
  }
  const bool is_slope = cell.op == Op::leaky_relu;
  const Type type = is_slope && is_float(cell.out) ? cell.out : Type::f32;
  alpha = static_cast<float>(round_to(type, alpha.value_or(is_slope ? 0.01F : 1)));
  if (std::isfinite(*alpha)) return {};
  return invalid("alpha is not a finite " + std::string(name(type)));
}

// Returns a double and a remainder that sum to the number. Such pairs compare as the numbers do.
std::pair<double, std::int64_t> exact_value(const Number& number) {
  const auto* whole = std::get_if<std::int64_t>(&number);
  if (whole == nullptr) return {std::get<double>(number), 0};
  const auto nearest = static_cast<double>(*whole);
  return {nearest,
          nearest == 0x1p63 ? *whole - INT64_MAX - 1 : *whole - static_cast<std::int64_t>(nearest)};
}

std::int64_t saturated(double whole) {
  return whole >= 0x1p63 ? INT64_MAX : static_cast<std::int64_t>(std::max(whole, -0x1p63));
}

Status complete_bound(Type out, Number& bound) {
  const auto* whole = std::get_if<std::int64_t>(&bound);
  if (is_integer(out)) {
    const double real = exact_value(bound).first;
    if (real != std::trunc(real))
      return invalid("the bounds of a clamp to " + std::string(name(out)) +
                     " must be whole numbers or infinite");
    bound = std::clamp(whole != nullptr ? *whole : saturated(real), info(out).min, info(out).max);
  } else {
    bound = round_to(is_float(out) ? out : Type::f32,
                     whole != nullptr ? double_for_rounding(*whole) : std::get<double>(bound));
  }
  return {};
}

Status complete_clamp(const Cell& cell, Clamp& clamp) {
  if (!has_flag(cell.op, kClamps)) {
    return invalid(std::string(name(cell.op)) + " takes no clamp; add, sub, mul, div and clamp do");
  }
  const auto low = exact_value(clamp.low);
  const auto high = exact_value(clamp.high);
  if (std::isnan(low.first) || std::isnan(high.first))
    return invalid("a bound of the clamp is NaN");
  if (low > high || (low == high && std::signbit(high.first) && !std::signbit(low.first))) {
    return invalid("the low bound of the clamp is above the high one");
  }
  const Status status = complete_bound(cell.out, clamp.low);
  return status ? complete_bound(cell.out, clamp.high) : status;
}

}  // namespace

Status complete_parameters(const Cell& cell, Parameters& parameters) {
  if (Status status = complete_alpha(cell, parameters.alpha); !status) return status;
  if (cell.op == Op::clamp && !parameters.clamp) parameters.clamp.emplace();
  return parameters.clamp ? complete_clamp(cell, *parameters.clamp) : Status();
}

}  // namespace ew
