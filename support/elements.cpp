#include "support/elements.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/element.hpp"
#include "core/shapes.hpp"

namespace ew {

std::string element_text(Type type, Bits bits) {
  if (!is_float(type)) return fmt::to_string(to_integer(type, bits));
  const auto value = static_cast<float>(to_real(type, bits));
  return std::isnan(value) ? "nan" : fmt::format("{}", value);
}

std::string index_text(const Shape& shape, std::int64_t index) {
  Shape coordinates(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    coordinates[axis] = index % shape[axis];
  }
  return to_string(coordinates);
}

std::optional<Bits> exact_element(Type type, double value) {
  if (is_float(type)) {
    const bool exact = std::isnan(value) || round_to(type, value) == value;
    return exact ? std::optional(from_real(type, value)) : std::nullopt;
  }
  const bool whole = value == std::trunc(value) && value >= -0x1p63 && value < 0x1p63;
  return whole ? exact_element(type, static_cast<std::int64_t>(value)) : std::nullopt;
}

std::optional<Bits> exact_element(Type type, std::int64_t value) {
  if (is_float(type)) {
    const auto real = static_cast<double>(value);
    const bool exact = real < 0x1p63 && static_cast<std::int64_t>(real) == value;
    return exact ? exact_element(type, real) : std::nullopt;
  }
  const bool fits = value >= info(type).min && value <= info(type).max;
  return fits ? std::optional(from_integer(type, value)) : std::nullopt;
}

}  // namespace ew
