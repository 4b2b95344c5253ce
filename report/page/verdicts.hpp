// One word for how a cell, a sweep or a device did.
#pragma once

#include <array>

#include "report/page/devices.hpp"

namespace ew::report {

// Worst first. `partial` passed the cases that it supports, and declined others.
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

// That of its worst sweep, or `failed` if a benchmark found a kernel wrong that is not a peer's.
Verdict verdict_of(const DeviceReport& report);

// Such as "2 failed, 40 unsupported, 268 passed", of cells.
std::string tally_cells(const Sweep& sweep);

// Such as "3 device(s), 1 failed, 2 passed".
std::string tally_devices(const std::vector<DeviceReport>& reports);

// Devices with one verdict keep their order.
void sort_worst_first(std::vector<DeviceReport>& reports);

}  // namespace ew::report
