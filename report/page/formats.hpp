// A report's text in each format. docs/ci.md describes them.
#pragma once

#include "report/page/devices.hpp"

namespace ew::report {

std::string html_report(const std::vector<DeviceReport>& reports);
std::string markdown_report(const std::vector<DeviceReport>& reports);
std::string csv_report(const std::vector<DeviceReport>& reports);

}  // namespace ew::report
