#include "validation/results/severity.hpp"

#include <algorithm>
#include <array>

#include "core/names.hpp"

namespace ew {

std::string_view name(Severity severity) {
  constexpr std::array<std::string_view, 4> kNames = {"unsafe", "wrong", "edge", "rounding"};
  return kNames[static_cast<std::size_t>(severity)];
}

Result<Severity> parse_severity(std::string_view text) {
  return find_named(
      "severity", text,
      std::array{Severity::unsafe, Severity::wrong, Severity::edge, Severity::rounding},
      [](Severity severity) { return name(severity); });
}

Severity severity_of_key(std::string_view cause, std::string_view kind) {
  if (cause == "inconsistent") return Severity::rounding;
  if (cause == "error") return Severity::wrong;
  if (cause != "wrong_value" && cause != "inaccurate") return Severity::unsafe;
  const auto symptom_is = [&](std::initializer_list<std::string_view> symptoms) {
    return std::ranges::count(symptoms, kind.substr(0, kind.find('.'))) > 0;
  };
  if (symptom_is({"signed_zero", "ties", "near_ties", "slight"})) return Severity::rounding;
  return symptom_is({"nan", "infinity", "subnormal", "zero", "scales", "overflow", "magnitude"})
             ? Severity::edge
             : Severity::wrong;
}

}  // namespace ew
