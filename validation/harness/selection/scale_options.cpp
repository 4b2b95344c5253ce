#include "validation/harness/selection/scale_options.hpp"

#include <fmt/format.h>

#include "support/elements.hpp"
#include "support/numbers.hpp"
#include "validation/harness/data/number_list.hpp"

namespace ew {

Quantization quantization_option(const char* flag, const std::string& text) {
  const Result<NumberList> list = parse_number_list(text);
  const std::optional<std::int32_t> zero_point =
      list && list->shape == Shape{2} ? parse_number(list->items[1], INT32_MIN, INT32_MAX)
                                      : std::nullopt;
  if (!zero_point) {
    throw Error(invalid(fmt::format(
        "{} takes a scale and a whole zero point, such as 0.05,128, not {:?}", flag, text)));
  }
  const Result<Bits> scale = parse_element(Type::f32, list->items[0]);
  if (!scale) {
    throw Error(
        invalid(fmt::format("{}: the scale {} {}", flag, list->items[0], scale.status().reason())));
  }
  return {static_cast<float>(to_real(Type::f32, *scale)), *zero_point};
}

float alpha_option(const std::string& text) {
  const Result<NumberList> list = parse_number_list(text);
  const Result<Bits> alpha = list && list->items.size() == 1
                                 ? parse_element(Type::f32, list->items[0])
                                 : invalid("is not one number");
  if (!alpha) throw Error(invalid(fmt::format("--alpha: {:?} {}", text, alpha.status().reason())));
  return static_cast<float>(to_real(Type::f32, *alpha));
}

Clamp clamp_option(const std::string& text) {
  const Result<NumberList> list = parse_number_list(text);
  if (!list || list->shape != Shape{2}) {
    throw Error(invalid(
        fmt::format("--clamp takes a low and a high bound, such as 0,6 or 0,inf, not {:?}", text)));
  }
  return {parse_bound(list->items[0]).value(), parse_bound(list->items[1]).value()};
}

std::optional<Type> quantized_form_of(Type type) {
  for (const TypeInfo& row : kTypes) {
    if (is_quantized(row.type) && row.storage == info(type).storage) return row.type;
  }
  return {};
}

}  // namespace ew
