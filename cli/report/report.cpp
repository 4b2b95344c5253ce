#include <fmt/format.h>

#include <filesystem>

#include "cli/commands.hpp"
#include "core/names.hpp"
#include "report/page/formats.hpp"
#include "report/page/verdicts.hpp"
#include "support/files.hpp"
#include "validation/harness/output_paths.hpp"

namespace ew::cli {
namespace {

struct ReportFormat {
  std::string_view name, extension;
  std::string (*text)(const std::vector<report::DeviceReport>&);
};

constexpr auto kReportFormats = std::to_array<ReportFormat>({
    {"html", ".html", report::html_report},
    {"markdown", ".md", report::markdown_report},
    {"csv", ".csv", report::csv_report},
});

ReportFormat format_of(const ReportOptions& options) {
  if (options.format) {
    return find_named("format", *options.format, kReportFormats,
                      [](const ReportFormat& format) { return format.name; })
        .value();
  }
  for (const ReportFormat& format : kReportFormats) {
    if (std::filesystem::path(options.output).extension() == format.extension) return format;
  }
  throw Error(
      invalid(fmt::format("{} does not end in .html, .md or .csv: give --format", options.output)));
}

}  // namespace

Exit execute(const ReportOptions& options) {
  check_output(options.output, {options.files.begin(), options.files.end()});
  const ReportFormat format = format_of(options);
  std::vector<report::DeviceReport> devices =
      report::group_by_device(report::join_shards(report::read_all_stored(options.files)));
  report::sort_worst_first(devices);
  write_file(options.output, {format.text(devices)}).check();
  fmt::print(stderr, "Wrote {}: {}\n", options.output, report::tally_devices(devices));
  return kConforms;
}

}  // namespace ew::cli
