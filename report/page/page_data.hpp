// What the page's scripts read, as JSON. web/data.js declares the same shapes.
#pragma once

#include "report/page/devices.hpp"

namespace ew::report {

// Enough for the overview, which is all that the page parses as it opens.
std::string index_json(const std::vector<DeviceReport>& reports);

std::string detail_json(const DeviceReport& report);

}  // namespace ew::report
