// One word for how a cell, a sweep or a device did.
#pragma once

#include <array>

#include "report/page/devices.hpp"

namespace ew::report {

// An outcome is for a cell, and a verdict is for a sweep or a device. Both list the worst first. A
// `partial` cell passed some cases, and the back end declined the rest.
enum class Outcome { failed, expected, skipped, unsupported, partial, passed };
enum class Verdict { failed, incomplete, unchecked, expected, passed };

constexpr const char* outcome_name(Outcome outcome) {
  return std::array{
      "failed", "expected", "skipped", "unsupported", "partial", "passed"}[static_cast<std::size_t>(
      outcome)];
}

constexpr const char* verdict_name(Verdict verdict) {
  return std::array{"failed", "incomplete", "unchecked", "expected",
                    "passed"}[static_cast<std::size_t>(verdict)];
}

Outcome outcome_of(const CellResult& cell);
Verdict verdict_of(const Sweep& sweep);

// A device has the verdict of its worst sweep. It has also failed if a benchmark found a built-in
// kernel wrong.
Verdict verdict_of(const DeviceReport& report);

// Counts the cells by outcome, as in "2 failed, 40 unsupported, 268 passed".
std::string tally_cells(const Sweep& sweep);

// Counts the devices by verdict, as in "3 device(s), 1 failed, 2 passed".
std::string tally_devices(const std::vector<DeviceReport>& reports);

// Devices with the same verdict keep their order.
void sort_worst_first(std::vector<DeviceReport>& reports);

}  // namespace ew::report
