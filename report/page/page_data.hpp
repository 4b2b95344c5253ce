// What the page's scripts read, as JSON. web/data.js declares the same shapes.
#pragma once

#include "report/page/devices.hpp"

namespace ew::report {

// The data of the overview. This is all that the page parses when it opens.
std::string index_json(const std::vector<DeviceReport>& reports);

// The data of one device, which the page parses when that device is first shown.
std::string detail_json(const DeviceReport& report);

}  // namespace ew::report
