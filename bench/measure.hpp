// How a figure was got. Figures of two kinds are never compared.
#pragma once

#include <array>
#include <cstddef>

namespace ew::bench {

enum class Measure { timed, counted, modelled };
inline constexpr std::array kMeasures = {Measure::timed, Measure::counted, Measure::modelled};

constexpr const char* measure_name(Measure measure) {
  return std::array{"timed", "counted", "modelled"}[static_cast<std::size_t>(measure)];
}

}  // namespace ew::bench
