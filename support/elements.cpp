#include "support/elements.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/element.hpp"
#include "core/shapes.hpp"

namespace ew {

std::string element_text(Type type, double value) {
  if (std::isnan(value)) return "nan";
  return is_float(type) ? fmt::format("{}", static_cast<float>(value)) : fmt::format("{}", value);
}

std::string index_text(const Shape& shape, std::int64_t index) {
  Shape coordinates(shape.size());
  for (std::size_t axis = shape.size(); axis-- > 0; index /= shape[axis]) {
    coordinates[axis] = index % shape[axis];
  }
  return to_string(coordinates);
}

bool holds_exactly(Type type, double value) {
  if (is_float(type)) return std::isnan(value) || round_to(type, value) == value;
  return value == std::trunc(value) && value >= static_cast<double>(info(type).min) &&
         value <= static_cast<double>(info(type).max);
}

}  // namespace ew
