#include "support/elements.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>

#include "core/element.hpp"
#include "core/shapes.hpp"
#include "support/numbers.hpp"

namespace ew {
namespace {

constexpr std::string_view kBitsPrefix = "bits:";

// Returns the number of digits if the text is 0x and then only hex digits, and otherwise 0.
std::size_t hex_digits(std::string_view text) {
  const bool plain_hex = (text.starts_with("0x") || text.starts_with("0X")) &&
                         text.find_first_not_of("0123456789abcdefABCDEF", 2) == text.npos;
  return plain_hex ? text.size() - 2 : 0;
}

Result<Bits> parse_bit_pattern(Type type, const std::string& hex) {
  if (hex_digits(hex) == 2 * size_of(type)) return Bits{std::strtoull(hex.c_str(), nullptr, 16)};
  return invalid(fmt::format("is no bit pattern of {}, which has {} hex digits", name(type),
                             2 * size_of(type)));
}

// Findings print a float's bits as 0x3f800000, but to C that is a whole number.
Status check_unambiguous(Type type, const std::string& text) {
  const bool negative = text.starts_with('-');
  const std::string hex = text.substr(negative || text.starts_with('+') ? 1 : 0);
  const Result<Bits> pattern = parse_bit_pattern(type, hex);
  if (!is_float(type) || !pattern) return {};
  const Bits bits = *pattern ^ (negative ? top_bit(type) : 0);
  return invalid(fmt::format(
      "has two meanings: write {}{:#0{}x} for the {} with those bits, which is {}, or {}p0 for the "
      "number {}{}",
      kBitsPrefix, bits, hex.size(), name(type), element_text(type, bits), text,
      negative ? "-" : "", *pattern));
}

std::optional<Bits> element_of_number(Type type, const std::string& text) {
  // A double cannot hold every 64-bit integer, so a whole number in decimal does not go through
  // one.
  if (const auto whole = parse_number<std::int64_t>(text, INT64_MIN, INT64_MAX);
      whole && !is_float(type)) {
    return exact_element(type, *whole);
  }
  double value =
      type == Type::f32 ? std::strtof(text.c_str(), nullptr) : std::strtod(text.c_str(), nullptr);
  if (is_float(type)) value = round_to(type, value);
  const bool overflows = std::isinf(value) && text.find_first_of("iI") == std::string::npos;
  return overflows ? std::nullopt : exact_element(type, value);
}

}  // namespace

bool is_element_text(std::string_view text) {
  if (text.starts_with(kBitsPrefix)) return hex_digits(text.substr(kBitsPrefix.size())) > 0;
  const std::string number(text);
  char* end = nullptr;
  std::strtod(number.c_str(), &end);
  return !number.empty() && *end == '\0';
}

Result<Bits> parse_element(Type type, const std::string& text) {
  if (!is_element_text(text)) return invalid("is not a number");
  if (text.starts_with(kBitsPrefix))
    return parse_bit_pattern(type, text.substr(kBitsPrefix.size()));
  if (const Status status = check_unambiguous(type, text); !status) return status;
  if (const std::optional<Bits> bits = element_of_number(type, text)) return *bits;
  return invalid(fmt::format("does not fit {}", name(type)));
}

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
  const bool fits =
      value >= info(type).min && value <= (type == Type::boolean ? 255 : info(type).max);
  return fits ? std::optional(from_integer(type, value)) : std::nullopt;
}

Number number_of(double value) {
  const std::optional<Bits> whole = exact_element(Type::s64, value);
  const bool is_minus_zero = value == 0 && std::signbit(value);
  return whole && !is_minus_zero ? Number(to_integer(Type::s64, *whole)) : Number(value);
}

Result<Number> parse_bound(const std::string& text) {
  if (!is_element_text(text) || text.starts_with(kBitsPrefix))
    return invalid(fmt::format("{:?} is not a number", text));
  const auto whole = parse_number<std::int64_t>(text, INT64_MIN, INT64_MAX);
  return whole.value_or(0) != 0 ? Number(*whole) : number_of(std::strtod(text.c_str(), nullptr));
}

std::string number_text(const Number& number) {
  return std::visit([](auto value) { return fmt::format("{}", value); }, number);
}

}  // namespace ew
