// What a device is and how each run was made, in words that every format shares.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/page/devices.hpp"

namespace ew::report {

// Names and values. A fact with no value is left out.
using Facts = std::vector<std::pair<std::string, std::string>>;

Facts facts_of(const Device& device);
Facts facts_of(const Sweep& sweep);
Facts facts_of(const BenchSet& set);

// For example, "Neoverse N1, aarch64, 128-bit vectors, emulated".
std::string hardware_line(const Device& device);

// The suite, and whatever else limits what a pass means: "smoke, contract inference, only add".
std::string scope_line(const Sweep& sweep);

// The cells that were checked less than they should have been, each with a sentence on how. The
// cells that an interrupted run did not reach are left out.
std::vector<std::pair<std::string, std::string>> shortfalls_of(const Sweep& sweep);

// What a reader has to know before trusting the figures.
std::vector<std::string> warnings_of(const BenchSet& set);

}  // namespace ew::report
