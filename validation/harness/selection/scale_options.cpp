#include "validation/harness/selection/scale_options.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cstdlib>

#include "core/type_info.hpp"
#include "ew/status.hpp"

namespace ew {

Quantization quantization_option(const char* flag, const std::string& text) {
  Quantization quantization;
  char* rest = nullptr;
  quantization.scale = std::strtof(text.c_str(), &rest);
  const char* const end = text.c_str() + text.size();
  if (rest != text.c_str() && *rest == ',') {
    const auto [stop, error] = std::from_chars(rest + 1, end, quantization.zero_point);
    if (stop == end && error == std::errc()) return quantization;
  }
  throw Error(invalid(fmt::format(
      "{} takes a scale and a whole zero point, such as 0.05,128, not {:?}", flag, text)));
}

std::optional<Type> quantized_form_of(Type type) {
  for (const TypeInfo& row : kTypes) {
    if (is_quantized(row.type) && row.storage == info(type).storage) return row.type;
  }
  return {};
}

}  // namespace ew
