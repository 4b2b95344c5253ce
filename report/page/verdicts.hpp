// One word for how a sweep or a device did.
#pragma once

#include <array>

#include "report/page/devices.hpp"

namespace ew::report {

// A verdict is for a sweep or a device, as an `Outcome` is for a cell. The worst comes first.
enum class Verdict { failed, incomplete, unchecked, tolerated, expected, passed };

constexpr const char* verdict_name(Verdict verdict) {
  constexpr std::array kNames = {"failed",    "incomplete", "unchecked",
                                 "tolerated", "expected",   "passed"};
  return kNames[static_cast<std::size_t>(verdict)];
}

Verdict verdict_of(const Sweep& sweep);

// A device has the verdict of its worst sweep. It has also failed if a benchmark found a built-in
// kernel wrong.
Verdict verdict_of(const DeviceReport& report);

// Counts the cells by outcome, as in "2 failed, 40 unsupported, 268 passed".
std::string tally_cells(const Sweep& sweep);

// Counts the devices by verdict, as in "3 device(s), 1 failed, 2 passed".
std::string tally_devices(const std::vector<DeviceReport>& reports);

// Orders devices by verdict, and then by their worst finding. Devices that tie keep their order.
void sort_worst_first(std::vector<DeviceReport>& reports);

}  // namespace ew::report
