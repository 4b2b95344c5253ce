#include "core/parameters.hpp"

#include <cmath>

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

// A long double holds every double and every s64, on x86-64 and on AArch64.
long double exact_value(const Number& number) {
  return std::visit([](auto value) { return static_cast<long double>(value); }, number);
}

Status complete_bound(Type out, Number& bound) {
  const long double value = exact_value(bound);
  if (is_integer(out)) {
    if (value != std::trunc(value))
      return invalid("the bounds of a clamp to " + std::string(name(out)) +
                     " must be whole numbers or infinite");
    bound = static_cast<std::int64_t>(std::clamp<long double>(value, info(out).min, info(out).max));
  } else {
    const auto* whole = std::get_if<std::int64_t>(&bound);
    bound = round_to(is_float(out) ? out : Type::f32,
                     whole != nullptr ? double_for_rounding(*whole) : std::get<double>(bound));
  }
  return {};
}

Status complete_clamp(const Cell& cell, Clamp& clamp) {
  if (!has_flag(cell.op, kClamps)) {
    return invalid(std::string(name(cell.op)) + " takes no clamp; add, sub, mul, div and clamp do");
  }
  const long double low = exact_value(clamp.low);
  const long double high = exact_value(clamp.high);
  if (std::isnan(low) || std::isnan(high)) return invalid("a bound of the clamp is NaN");
  if (low > high || (low == high && std::signbit(high) && !std::signbit(low))) {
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
