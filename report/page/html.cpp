#include <fmt/format.h>

#include "report/page/formats.hpp"
#include "report/page/page_data.hpp"
#include "web_sources.hpp"

namespace ew::report {
namespace {

// Only '<' can end a script element or start a comment in one, and JSON has it only in strings.
std::string data_element(const std::string& id, const std::string& json) {
  std::string html = fmt::format(R"(<script type="application/json" id="{}">)", id);
  for (const char byte : json) {
    if (byte == '<') {
      html += "\\u003c";
    } else {
      html += byte;
    }
  }
  return html + "</script>\n";
}

}  // namespace

std::string html_report(const std::vector<DeviceReport>& reports) {
  std::string data = data_element("index", index_json(reports));
  for (std::size_t i = 0; i < reports.size(); ++i) {
    data += data_element(fmt::format("device-{}", i), detail_json(reports[i]));
  }
  // page.html is a format string, with these four fields.
  return fmt::format(fmt::runtime(web::kPage), fmt::arg("style", web::kStyle),
                     fmt::arg("data", data), fmt::arg("chart_library", web::kChartLibrary),
                     fmt::arg("scripts", web::kScripts));
}

}  // namespace ew::report
